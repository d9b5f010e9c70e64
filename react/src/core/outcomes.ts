import type { DynamicToolUIPart, ToolUIPart } from "ai";
import { isRecord } from "./json.js";
import { resultMarks } from "./marks.js";

/**
 * The sentence that carries each outcome on the wire, as in the endpoint's `outcomes.py`.
 * Saved chats hold these, so one that is reworded must still be read.
 */
export const SENTENCES = {
  done: "(no result)",
  failed: "The call failed.",
  crashed: "The tool failed on the server.",
  declined: "User declined.",
  cancelled: "User cancelled.",
  unmounted: "Action unmounted.",
  interrupted: "Interrupted before its result arrived. It may have taken effect.",
  not_run: "The call was not run.",
  reply_failed: "The reply failed before this call finished.",
  unanswered: "No result: the call was stopped, or the user moved on, before it finished.",
  approval_missing: "Not run: the user moved on without approving it.",
  approval_invalid:
    "Not run: the approval is not valid for this call on this server. Call the tool again to ask afresh.",
  approval_expired: "Not run: the approval has expired. Call the tool again to ask afresh.",
  approval_spent: "This call already ran, on an earlier request. Do not try it again.",
};

/** How a call ended. Code compares this, and never the sentence. */
export type Outcome = keyof typeof SENTENCES;

/** Nothing, for a call that has not ended. Chats saved without codes have only the sentence. */
export function outcomeOf(call: DynamicToolUIPart | ToolUIPart): Outcome | undefined {
  /** A code or a sentence only says why a call did not succeed. One may outlast a late result. */
  function why(text: unknown, otherwise: Outcome): Outcome {
    const outcomes = (Object.keys(SENTENCES) as Outcome[]).filter((outcome) => outcome !== "done");
    const coded = outcomes.find((outcome) => outcome === resultMarks(call).outcome);
    return coded ?? outcomes.find((outcome) => SENTENCES[outcome] === text) ?? otherwise;
  }
  switch (call.state) {
    case "output-available": {
      const { output, preliminary } = call;
      if (preliminary) return undefined;
      const refused = isRecord(output) && (output.ok === false || output.success === false);
      return refused ? why(output.reason, "failed") : "done";
    }
    case "output-error":
      return why(call.errorText, "failed");
    case "output-denied":
      // The endpoint may deny a call that the user approved.
      return why(call.approval?.reason, call.approval?.approved ? "failed" : "declined");
    case "approval-responded":
      return call.approval.approved ? undefined : why(call.approval.reason, "declined");
    default:
      return undefined;
  }
}
