import type { DynamicToolUIPart, ToolUIPart, UIMessage } from "ai";
import { isRecord } from "./json.js";
import { resultMarks } from "./marks.js";

// The table that decides how a call ends. The endpoint has the same one, and the tests of both
// languages run it on `tests/calls/cases.json`.

export type Part = UIMessage["parts"][number];
export type Call = DynamicToolUIPart | ToolUIPart;

/** `not_run` is a call that never started, and `unknown` one that may have taken effect. */
export type CallState =
  "waiting" | "running" | "done" | "failed" | "declined" | "not_run" | "unknown";

/**
 * `skip` comes from whoever had the right to run the call, and says that it never started. `close`
 * is the end of its turn. `forget` means that nobody can say whether it started.
 */
export type CallEvent = "start" | "succeed" | "fail" | "decline" | "skip" | "close" | "forget";

const RESULTS = { succeed: "done", fail: "failed", skip: "not_run", forget: "unknown" } as const;

/** An event that is not listed changes nothing, so a known outcome is final. */
const TRANSITIONS: { [State in CallState]?: { [Event in CallEvent]?: CallState } } = {
  waiting: { ...RESULTS, start: "running", decline: "declined", close: "not_run" },
  running: { ...RESULTS, close: "unknown" },
  unknown: RESULTS,
};

export function nextState(state: CallState, event: CallEvent): CallState {
  return TRANSITIONS[state]?.[event] ?? state;
}

/** Each code on the wire, with its state and the sentence that the model reads. */
export const OUTCOMES = {
  done: ["done", "(no result)"],
  failed: ["failed", "The call failed."],
  crashed: ["failed", "The tool failed on the server."],
  declined: ["declined", "User declined."],
  cancelled: ["not_run", "User cancelled."],
  unmounted: ["not_run", "Action unmounted."],
  interrupted: ["unknown", "Interrupted before its result arrived. It may have taken effect."],
  not_run: ["not_run", "The call was not run."],
  reply_failed: ["not_run", "The reply failed before this call finished."],
  unanswered: [
    "unknown",
    "No result: the call was stopped before it finished. It may have taken effect.",
  ],
  approval_missing: ["not_run", "Not run: the user moved on without approving it."],
  approval_invalid: [
    "unknown",
    "The server no longer knows this approval. The call may have taken effect earlier, so check before repeating it.",
  ],
  approval_expired: [
    "not_run",
    "Not run: the approval has expired. Call the tool again to ask afresh.",
  ],
  approval_spent: ["done", "This call already ran, on an earlier request. Do not try it again."],
} satisfies Record<string, [CallState, string]>;

/** How a call ended. Code compares this or its state, and never the sentence. */
export type Outcome = keyof typeof OUTCOMES;

/** Saved chats hold sentences, so one that is reworded must still be read. */
const EARLIER_SENTENCES: { [Code in Outcome]?: string } = {
  unanswered: "No result: the call was stopped, or the user moved on, before it finished.",
  approval_invalid:
    "Not run: the approval is not valid for this call on this server. Call the tool again to ask afresh.",
};

export function sentenceOf(outcome: Outcome): string {
  return OUTCOMES[outcome][1];
}

/** A part alone does not show that its call has started, so an open one is `waiting`. */
export function stateOf(call: Call): CallState {
  const outcome = outcomeOf(call);
  return outcome ? OUTCOMES[outcome][0] : "waiting";
}

/** Nothing, for a call that has not ended. Chats saved without codes have only the sentence. */
export function outcomeOf(call: Call): Outcome | undefined {
  const marks = resultMarks(call);
  /** A code or a sentence only says why a call did not succeed. One may outlast a late result. */
  function why(text: unknown, otherwise: Outcome): Outcome {
    const codes = (Object.keys(OUTCOMES) as Outcome[]).filter((code) => code !== "done");
    const isSaid = (code: Outcome) =>
      text && (sentenceOf(code) === text || EARLIER_SENTENCES[code] === text);
    return codes.find((code) => code === marks.outcome) ?? codes.find(isSaid) ?? otherwise;
  }
  switch (call.state) {
    case "output-available": {
      const { output, preliminary } = call;
      if (preliminary) return undefined;
      const refused = isRecord(output) && (output.ok === false || output.success === false);
      // Whatever the user chose is a success, even `{ok: false}`.
      return refused && marks.answer !== "responded" ? why(output.reason, "failed") : "done";
    }
    case "output-error": {
      const outcome = why(call.errorText, "failed");
      // The endpoint fails a browser call only for its arguments, and once had no code for that.
      const isMistake = call.type === "dynamic-tool" && call.providerExecuted;
      return isMistake && outcome === "failed" ? "not_run" : outcome;
    }
    case "output-denied":
      // The endpoint may deny a call that the user approved.
      return why(call.approval?.reason, call.approval?.approved ? "failed" : "declined");
    case "approval-responded":
      return call.approval.approved ? undefined : why(call.approval.reason, "declined");
    default:
      return undefined;
  }
}
