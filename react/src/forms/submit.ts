import type { UseFormReturn } from "react-hook-form";
import { formElement, shownFields } from "./elements.js";
import { asSentence, errorMessages } from "./errors.js";
import { isSubmitting } from "./internals.js";

export interface Submitted {
  success: boolean;
  message?: string;
}

// An onSubmit that awaits something of its own reaches handleSubmit late.
const START_WAIT_MS = 2000;
const NEVER_STARTED = "The form's onSubmit did not call handleSubmit, so the outcome is unknown.";

/** Submits as the user's click would, and waits for the form's own handler. */
export async function submitForm(form: UseFormReturn): Promise<Submitted> {
  const element = formElement(shownFields(form));
  if (!element) return failed("The <form> is not on the page, or its inputs have no name.");
  if (isSubmitting(form)) return failed("The form is already being submitted.");
  // The browser's own rules would swallow the submit event without a word.
  if (!element.noValidate && !element.reportValidity()) {
    const inputs = [...element.elements] as HTMLInputElement[];
    const invalid = inputs.filter((input) => input.willValidate && !input.validity.valid);
    return failed(
      asSentence(Object.fromEntries(invalid.map((i) => [i.name, i.validationMessage]))),
    );
  }
  const result = outcome(form);
  element.requestSubmit();
  return result;
}

function outcome(form: UseFormReturn): Promise<Submitted> {
  return new Promise((resolve) => {
    let countAtStart: number | undefined;
    let valid = false;
    let result: Submitted | undefined;
    const finish = (): void => {
      unsubscribe();
      resolve(result ?? failed(NEVER_STARTED));
    };
    const neverStarted = setTimeout(finish, START_WAIT_MS);

    const unsubscribe = form.subscribe({
      formState: { isSubmitting: true, errors: true } as { errors: true },
      callback({ isSubmitting: submitting, isSubmitSuccessful, submitCount = 0, errors }) {
        const message = asSentence(errorMessages(errors));
        if (submitting) {
          clearTimeout(neverStarted);
          // handleSubmit reports its start, and then an empty set of errors if the form is valid.
          valid ||= countAtStart !== undefined && message === "";
          countAtStart ??= submitCount;
        } else if (countAtStart !== undefined) {
          // A handler that ends by resetting the form wipes the record of its own success.
          const succeeded = valid && (isSubmitSuccessful || submitCount <= countAtStart);
          // <Form> and many apps set the server's error just after handleSubmit returns.
          if (!result) setTimeout(finish);
          if (message) result = failed(message);
          result ??= succeeded ? { success: true } : failed("The form's submit handler failed.");
        }
      },
    });
  });
}

function failed(message: string): Submitted {
  return { success: false, message };
}
