import { type FileUIPart, isToolUIPart, type UIMessage } from "ai";
import { type Answer, failure, refusal } from "./answers.js";
import { toResult } from "./json.js";
import { callMarks, unmarkAsked } from "./marks.js";
import { type Call, type Outcome, type Part, sentenceOf } from "./outcomes.js";
import { isSummary } from "./summary.js";

export type { Call, Part };

export function nameOf(call: Call): string {
  return call.type === "dynamic-tool" ? call.toolName : call.type.slice("tool-".length);
}

/** The calls of the newest message that the page has to run, or ask the user about. */
export function waitingCalls(messages: UIMessage[]): Call[] {
  return callsOf(messages.at(-1)).filter(waitsForPage);
}

export function callsOf(message: UIMessage | undefined): Call[] {
  return message?.parts.filter(isToolUIPart) ?? [];
}

export function withAnswer(messages: UIMessage[], id: string, answer: Answer): UIMessage[] {
  const kept =
    "output" in answer
      ? { ...answer, output: toResult(answer.output, callsOf(messages.at(-1))) }
      : answer;
  return withCall(messages, id, (call) => end(call, kept));
}

export function withCall(
  messages: UIMessage[],
  id: string,
  change: (call: Call) => Call,
): UIMessage[] {
  return mapCalls(messages, (call) => (call.toolCallId === id ? change(call) : call));
}

/** The server calls of the newest message that the user has approved, and that have no result yet. */
export function approvedCalls(messages: UIMessage[]): Call[] {
  return callsOf(messages.at(-1)).filter(
    (call) => call.state === "approval-responded" && call.approval.approved,
  );
}

/**
 * Ends every open call, so that nothing can run it later and the model learns what became of it.
 * `mayHaveRun` tells the calls that began from those that never will.
 */
export function closeCalls(
  messages: UIMessage[],
  mayHaveRun: (id: string) => boolean,
): UIMessage[] {
  return mapCalls(messages, (call) => {
    if (call.state === "input-streaming") return undefined;
    if (call.state === "approval-requested" || call.state === "approval-responded") {
      const { id, approved, reason: given } = call.approval;
      if (approved && mayHaveRun(call.toolCallId)) return interrupt(call);
      const reason = approved === false ? given : sentenceOf("cancelled");
      return end(call, { state: "output-denied", approval: { id, approved: false, reason } });
    }
    if (waitsForPage(call) && !mayHaveRun(call.toolCallId)) return end(call, refusal("cancelled"));
    return lacksResult(call) ? interrupt(call) : call;
  });
}

/**
 * The point from which a failed turn goes on. Calls stay, with their results and whatever came with
 * those, and so does a summary. What the model had half said after them goes, since providers would
 * take it for a finished answer.
 */
export function resumePoint(messages: UIMessage[]): UIMessage[] {
  const repaired = closeServerCalls(messages);
  const last = repaired.at(-1);
  if (last?.role !== "assistant") return repaired;
  const lastCall = last.parts.findLastIndex(isToolUIPart);
  if (lastCall < 0 && !last.parts.some(isSummary)) return repaired.slice(0, -1);
  const nextStep = last.parts.findIndex(({ type }, at) => at > lastCall && type === "step-start");
  const parts = last.parts.filter((part, at) => {
    const { type } = part;
    if (at <= lastCall || isSummary(part)) return true;
    // It opens the reply that failed, and the next reply brings its own.
    if (type === "data-pilot-state") return false;
    // A step is known to be whole only if another began.
    return nextStep < 0 ? type.startsWith("data-") : at < nextStep;
  });
  return repaired.with(-1, { ...last, parts });
}

/** A saved chat, checked. Its calls are closed, unless the next to run was waiting for the user. */
export function restore(saved: UIMessage[] | null | undefined): UIMessage[] {
  const messages = saved ?? [];
  if (!Array.isArray(messages) || !messages.every((message) => Array.isArray(message?.parts))) {
    throw new TypeError(
      "initialMessages must be a list of messages, as onMessagesChange gives them. " +
        "If you saved them as text, pass JSON.parse(text).",
    );
  }
  const [next] = waitingCalls(messages);
  const open = next && (next.state === "approval-requested" || callMarks(next).asked) ? 1 : 0;
  const at = messages.length - open;
  return [
    ...closeCalls(messages.slice(0, at), () => true),
    ...closeServerCalls(messages.slice(at)),
  ];
}

/** Ends those of the waiting calls that `ends` picks by id. */
export function endWaitingCalls(
  messages: UIMessage[],
  outcome: Outcome,
  ends: (id: string) => boolean,
): UIMessage[] {
  const answer = failure(sentenceOf(outcome), outcome);
  return mapCalls(messages, (call) =>
    waitsForPage(call) && ends(call.toolCallId) ? end(call, answer) : call,
  );
}

/** The message from the step of its last call on, which is where answers are. */
export function fromLastCalls(message: UIMessage): UIMessage {
  const lastCall = message.parts.findLastIndex(isToolUIPart);
  const step = message.parts.findLastIndex(
    ({ type }, at) => at < lastCall && type === "step-start",
  );
  return { ...message, parts: message.parts.slice(Math.max(step, 0)) };
}

export function textOf(message: UIMessage): string {
  return message.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

export function filesOf(message: UIMessage): FileUIPart[] {
  return message.parts.filter((part) => part.type === "file");
}

/** Whether a file's bytes stayed on the endpoint, which gives them when asked. */
export function isStoredFile(url: string): boolean {
  return url.startsWith("pilot-file:");
}

/** Ends the calls that a broken reply left open, and keeps those that wait for the page. */
function closeServerCalls(messages: UIMessage[]): UIMessage[] {
  return mapCalls(messages, (call) => {
    if (call.state === "input-streaming") return undefined;
    return lacksResult(call) && !waitsForPage(call) ? interrupt(call) : call;
  });
}

function waitsForPage(call: Call): boolean {
  return (
    call.state === "approval-requested" ||
    (call.state === "input-available" && !call.providerExecuted)
  );
}

function lacksResult(call: Call): boolean {
  return (
    call.state === "input-available" || (call.state === "output-available" && !!call.preliminary)
  );
}

function interrupt(call: Call): Call {
  return end(call, failure(sentenceOf("interrupted"), "interrupted"));
}

function end(call: Call, answer: Answer): Call {
  const cleared = {
    output: undefined,
    errorText: undefined,
    preliminary: undefined,
    resultProviderMetadata: undefined,
  };
  return { ...unmarkAsked(call), ...cleared, ...answer } as Call;
}

/** Messages that do not change keep their identity, which is what spares them a render. */
function mapCalls(messages: UIMessage[], change: (call: Call) => Call | undefined): UIMessage[] {
  return messages.map((message) => {
    const parts = message.parts.map((part) => (isToolUIPart(part) ? change(part) : part));
    if (parts.every((part, at) => part === message.parts[at])) return message;
    return { ...message, parts: parts.filter((part) => part !== undefined) };
  });
}
