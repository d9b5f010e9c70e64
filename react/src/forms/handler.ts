// Submits as the user's click would, and follows the form's own handler.
import type { UseFormReturn } from "react-hook-form";
import { type Problem, problemsIn } from "./problems.js";
import { withSubmitResult } from "./react-tree.js";

// An onSubmit that awaits something of its own reaches handleSubmit late.
const START_WAIT_MS = 2000;
const SUBMIT_STATE = { isSubmitting: true, errors: true } as { errors: true };

/** What is known so far. An app may set an error, or throw, after its handler seems to have ended. */
export interface Handled {
  hasStarted: boolean;
  /** The values were valid, so the app's own function got them. */
  wasCalled?: boolean;
  hasFailed: boolean;
  /** It awaited something that took time, so its end says something about its work. */
  hasWaited: boolean;
  problems: Problem[];
  thrown?: { error: unknown };
}

/** Calls the listener at least once whenever anyone submits valid values. */
export function watchHandlerCalls(form: UseFormReturn, listener: () => void): void {
  let hasStarted = false;
  form.subscribe({
    formState: SUBMIT_STATE,
    callback({ isSubmitting = false, errors }) {
      if (hasStarted && isSubmitting && problemsIn(errors).length === 0) listener();
      hasStarted = isSubmitting;
    },
  });
}

/** Resolves when the handler ends. The result stays up to date until the signal aborts. */
export function runSubmitHandler(
  form: UseFormReturn,
  element: HTMLFormElement,
  signal: AbortSignal,
): Promise<Handled> {
  const handled: Handled = { hasStarted: false, hasFailed: false, hasWaited: false, problems: [] };
  return new Promise((resolve) => {
    const neverStarted = setTimeout(resolve, START_WAIT_MS, handled);
    let waiting: ReturnType<typeof setTimeout> | undefined;
    let countAtStart = 0;
    let hasEnded = false;
    let isEdited = false;
    function end(hasFailed: boolean): void {
      hasEnded = true;
      handled.hasFailed ||= hasFailed;
      clearTimeout(neverStarted);
      clearTimeout(waiting);
      resolve(handled);
    }
    function onThrown(error: unknown): void {
      handled.thrown ??= { error };
      end(true);
    }

    const unsubscribe = form.subscribe({
      formState: SUBMIT_STATE,
      callback({ isSubmitting, isSubmitSuccessful, submitCount = 0, errors }) {
        const problems = problemsIn(errors);
        if (isSubmitting && !handled.hasStarted) {
          clearTimeout(neverStarted);
          handled.hasStarted = true;
          countAtStart = submitCount;
        } else if (isSubmitting) {
          // handleSubmit reports an empty set of errors just before it calls the handler.
          if (problems.length > 0) return;
          handled.wasCalled = true;
          waiting ??= setTimeout(() => (handled.hasWaited = true));
        } else if (handled.hasStarted) {
          if (problems.length > 0 && !isEdited) handled.problems = problems;
          // A handler that ends by resetting the form wipes the record of its own success.
          const wasReset = submitCount <= countAtStart;
          if (!hasEnded) end(!handled.wasCalled || !(isSubmitSuccessful || wasReset));
        }
      },
    });
    // The mistakes of a user who has gone on to type are not the submit's.
    const onInput = (): void => {
      isEdited = hasEnded;
    };
    element.addEventListener("input", onInput);

    // An onSubmit may drop handleSubmit's promise, whose rejection then shows only here.
    const onRejection = (event: PromiseRejectionEvent): void => {
      if (!handled.hasFailed || handled.thrown || handled.problems.length > 0) return;
      event.preventDefault();
      onThrown(event.reason);
    };
    window.addEventListener("unhandledrejection", onRejection);
    signal.addEventListener("abort", () => {
      unsubscribe();
      element.removeEventListener("input", onInput);
      window.removeEventListener("unhandledrejection", onRejection);
    });
    Promise.resolve(withSubmitResult(element, () => element.requestSubmit())).catch((error) => {
      if (signal.aborted) throw error;
      onThrown(error);
    });
  });
}
