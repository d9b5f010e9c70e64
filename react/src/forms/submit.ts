// Submits a form, and reports only what could be seen of the outcome.

import { shorten } from "../controls/choices.js";
import { withoutNewSecrets } from "../controls/secrets.js";
import { messageOf } from "../core/json.js";
import { OBSTACLE_REASONS } from "../core/obstacles.js";
import type { Report } from "../core/offer.js";
import { reasonIn } from "../core/reasons.js";
import { isCutOff, isOk, isUnanswered, type Requests, watchRequests } from "../core/requests.js";
import { isVisible } from "../core/visibility.js";
import type { Binding } from "./binding.js";
import { formElement, shownFields } from "./elements.js";
import { type Group, inputsIn, isEmpty } from "./fields.js";
import { type Handled, runSubmitHandler } from "./handler.js";
import { errorsOf, isSubmitting } from "./internals.js";
import { watchMessages } from "./messages.js";
import { isSubmitDisabled } from "./obstacles.js";
import { asSentence, type Problem, problemsIn, shownProblems } from "./problems.js";
import { readForm } from "./read.js";
import { redactor } from "./secrets.js";

/** How long the page gets to answer, by what it shows of its work. */
const WAIT_MS = { whileRequesting: 15_000, whileBusy: 5000, withNoSign: 1000, afterAnswer: 200 };
const CHECK_MS = 25;
const MOST_MESSAGES = 5;
const LONGEST_MESSAGE = 300;
const BUSY = "[aria-busy=true],[role=progressbar],button:disabled,[type=submit]:disabled";
const UNCONFIRMED =
  "Whether the app accepted it is not known. Tell the user only that it was submitted, and what the page shows.";

/** What was seen of a submit. */
interface Seen {
  problems: Problem[];
  /** The handler waited for its work, and nothing speaks against its success. */
  isConfirmed?: boolean;
  messages?: string[];
  failedStatus?: number;
  /** A request of the handler's got no answer. */
  isLost?: boolean;
}

export async function submitForm(binding: Binding): Promise<Report> {
  // A handler may empty the form before it reports an error.
  const root = readForm(binding);
  const redact = redactor(root);
  const { messages = [], isConfirmed, failedStatus, isLost, ...seen } = await submit(binding, root);
  const problems = seen.problems.map((it) => ({ ...it, message: redact(it.message) }));
  const others = messages
    .map(redact)
    .filter((text) => !problems.some(({ message }) => message === text))
    .slice(0, MOST_MESSAGES)
    .map(withoutNewSecrets)
    .map((text) => shorten(text, LONGEST_MESSAGE));
  const pageShows = others.length > 0 ? others : undefined;
  if (isLost) {
    const result = { message: asSentence(problems) || "No answer came.", pageShows };
    return { result, shown: { pageShows }, isUnanswered: true };
  }
  if (problems.length > 0) {
    const result = { success: false, message: asSentence(problems), pageShows };
    return { result, shown: { problems: shownProblems(root, problems), pageShows } };
  }
  if (isConfirmed) return { result: { success: true, pageShows }, shown: { pageShows } };
  const failed = failedStatus ? `A request that followed failed with status ${failedStatus}. ` : "";
  return {
    result: { submitted: true, message: failed + UNCONFIRMED, pageShows },
    shown: { isUnconfirmed: true, pageShows, failedStatus },
  };
}

async function submit(binding: Binding, root: Group): Promise<Seen> {
  const { form } = binding;
  const element = formElement(shownFields(form));
  if (!element) return notSubmitted("The <form> is not on the page, or its inputs have no name.");
  if (isSubmitting(form)) return notSubmitted("The form is already being submitted.");
  const problems = [...staleChoices(root), ...browserProblems(element)];
  if (problems.length > 0) return { problems };
  if (isSubmitDisabled(element)) return { problems: await whyDisabled(binding) };

  const watching = new AbortController();
  const page = watchPage(element, watching.signal);
  try {
    const handled = await runSubmitHandler(form, element, watching.signal);
    const { writes } = page.requests;
    const wasCutOff = isCutOff(page.requests);
    const answered = writes.filter(({ status }) => status !== undefined);
    await settled(binding, page, handled);
    const problems = problemsOf(handled);
    const messages = page.messages();
    // Where no request was seen, a message may as well be a refusal as a confirmation.
    const sawItsWork =
      writes.length === 0 ? messages.length === 0 : answered.length > 0 && answered.every(isOk);
    const isConfirmed = handled.hasWaited && sawItsWork;
    const mayHaveFailed =
      problems.length > 0 || wasCutOff || (writes.length > 0 && !writes.some(isOk));
    const words = [asSentence(problems), ...messages].join("\n");
    return {
      problems,
      isConfirmed,
      messages,
      failedStatus: writes.find(({ status = 0 }) => status >= 400)?.status,
      isLost: handled.wasCalled && mayHaveFailed && isUnanswered(page.requests, words, true),
    };
  } finally {
    watching.abort();
  }
}

function notSubmitted(message: string): Seen {
  return { problems: [{ path: "", message, code: "formNotSubmitted" }] };
}

/** Many forms disable their button until they are valid, and the model needs to know what is not. */
async function whyDisabled({ form }: Binding): Promise<Problem[]> {
  await form.trigger();
  const code = "formSubmitDisabled";
  return [...problemsIn(errorsOf(form)), { path: "", message: OBSTACLE_REASONS[code], code }];
}

/** The user would see one option on the page while another is submitted. */
function staleChoices(root: Group): Problem[] {
  const message = "Its control shows another option than the form holds. Set it again.";
  return inputsIn(root)
    .filter(([, { staleChoice, entry, isLocked }]) => staleChoice && !isEmpty(entry) && !isLocked)
    .map(([path]) => ({ path, message, code: "fieldStale" }));
}

/** The browser's own rules would swallow the submit event without a word. */
function browserProblems(element: HTMLFormElement): Problem[] {
  if (element.noValidate || element.reportValidity()) return [];
  return ([...element.elements] as HTMLInputElement[])
    .filter((input) => input.willValidate && !input.validity.valid)
    .map(({ name, validationMessage }) => ({ path: name, message: validationMessage }));
}

function problemsOf({ hasStarted, hasFailed, problems, thrown }: Handled): Problem[] {
  if (problems.length > 0) return problems;
  if (hasFailed) {
    const message = (thrown && messageOf(thrown.error)) || "The form's submit handler failed.";
    return [{ path: "", message, code: reasonIn(thrown?.error) ? undefined : "toolError" }];
  }
  const message = "The form's onSubmit did not call handleSubmit, so the outcome is unknown.";
  return hasStarted ? [] : [{ path: "", message, code: "toolError" }];
}

interface Page {
  requests: Requests;
  messages(): string[];
  /** Whether the form shows work in progress that it did not show before. */
  isBusy(): boolean;
  isFormGone(): boolean;
}

function watchPage(element: HTMLFormElement, signal: AbortSignal): Page {
  const busyParts = (): Element[] =>
    [element, ...element.elements, ...element.querySelectorAll(BUSY)].filter((it) =>
      it.matches(BUSY),
    );
  const before = new Set(busyParts());
  return {
    requests: watchRequests(signal),
    messages: watchMessages(element),
    isBusy: () => element.isConnected && busyParts().some((it) => !before.has(it)),
    isFormGone: () => !isVisible(element),
  };
}

/** Waits for the page's answer. A page that is leaving would take the result with it. */
async function settled(binding: Binding, page: Page, handled: Handled): Promise<void> {
  const { writes } = page.requests;
  function isWorking(ms: number): boolean {
    if (writes.some(({ status }) => status === undefined)) return ms < WAIT_MS.whileRequesting;
    const { hasWaited, hasFailed, problems } = handled;
    if (hasWaited || hasFailed || problems.length > 0 || writes.length > 0) return false;
    // A client may have kept `fetch` from before, or may use a socket.
    if (page.isBusy()) return ms < WAIT_MS.whileBusy;
    return ms < WAIT_MS.withNoSign && !page.isFormGone() && page.messages().length === 0;
  }
  const start = performance.now();
  let workedUntil = 0;
  for (let ms = 0; !page.requests.isLeaving; ms = performance.now() - start) {
    if (isWorking(ms)) workedUntil = ms;
    else if (ms - workedUntil >= WAIT_MS.afterAnswer) return binding.rendered();
    await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
  }
}
