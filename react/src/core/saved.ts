import { isToolUIPart, type UIMessage } from "ai";
import { isSummary, waitingCalls, waitsForPage } from "./history.js";
import { Journal } from "./journal.js";
import { callMarks } from "./marks.js";
import type { ChatSnapshot } from "./snapshot.js";
import { withoutMark } from "./unfinished.js";

/** A saved chat, checked. Its calls are closed, unless the next to run was waiting for the user. */
export function restore(
  saved: UIMessage[] | null | undefined,
): Pick<ChatSnapshot, "messages" | "status" | "error"> {
  const marked = saved ?? [];
  if (!Array.isArray(marked) || !marked.every((message) => Array.isArray(message?.parts))) {
    throw new TypeError(
      "initialMessages must be a list of messages, as onMessagesChange gives them. " +
        "If you saved them as text, pass JSON.parse(text).",
    );
  }
  const [messages, error] = withoutMark(marked);
  const [next] = waitingCalls(messages);
  const open = next && (next.state === "approval-requested" || callMarks(next).asked) ? 1 : 0;
  const at = messages.length - open;
  // A save may be older than a call's start. Of an approval, the endpoint will say if it was given.
  const journal = new Journal();
  const past = journal.forget(messages.slice(0, at), (it) => it.state !== "approval-requested");
  return {
    messages: [...journal.close(past), ...closeServerCalls(messages.slice(at))],
    status: open ? "submitted" : error ? "error" : "ready",
    error: open ? undefined : error,
  };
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

/** Ends the calls that a broken reply left with the endpoint, and keeps questions and answers. */
function closeServerCalls(messages: UIMessage[]): UIMessage[] {
  return new Journal().forget(
    messages,
    (call) => !waitsForPage(call) && call.state !== "approval-responded",
  );
}
