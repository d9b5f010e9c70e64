import type { Call } from "../core/history.js";
import { isRecord } from "../core/json.js";
import { resultMarks } from "../core/marks.js";
import type { Note } from "../core/notes.js";
import { type Outcome, outcomeOf, sentenceOf } from "../core/outcomes.js";

export type CallStatus =
  | "Running"
  | "Queued"
  | "Waiting"
  | "Done"
  | "Failed"
  | "Declined"
  | "Cancelled"
  | "Stopped"
  | "Mistyped";

export interface Standing {
  status: CallStatus;
  /** The label that says what became of it. An error's own text is for the model and the developer. */
  explanation?: "toolMayHaveRun" | "toolError" | "toolApprovalLapsed";
  /** Why it did not succeed, in words that the app wrote for the user. */
  reason?: string;
}

const STANDINGS: Record<Outcome, Standing> = {
  done: { status: "Done" },
  failed: { status: "Failed", explanation: "toolError" },
  crashed: { status: "Failed", explanation: "toolError" },
  declined: { status: "Declined" },
  cancelled: { status: "Cancelled" },
  unmounted: { status: "Cancelled" },
  interrupted: { status: "Stopped", explanation: "toolMayHaveRun" },
  not_run: { status: "Mistyped" },
  reply_failed: { status: "Mistyped" },
  unanswered: { status: "Stopped", explanation: "toolMayHaveRun" },
  approval_missing: { status: "Cancelled" },
  approval_invalid: { status: "Failed", explanation: "toolApprovalLapsed" },
  approval_expired: { status: "Failed", explanation: "toolApprovalLapsed" },
  approval_spent: { status: "Done" },
};

/** How a call stands, in the user's terms. `unfinished` is its status if it has no result yet. */
export function standing(call: Call, note: Note | undefined, unfinished: CallStatus): Standing {
  // Whatever the user chose is a success, even `{ok: false}`.
  const outcome = resultMarks(call).answer === "responded" ? "done" : outcomeOf(call);
  if (!outcome) {
    const isWithEndpoint =
      call.state === "approval-responded" ||
      (call.state === "input-available" && call.providerExecuted);
    return unfinished === "Stopped" && isWithEndpoint
      ? STANDINGS.interrupted
      : { status: unfinished };
  }
  // A restored chat has no notes, but the endpoint ends a browser call for no other reason.
  const wasNotAccepted =
    call.state === "output-error" &&
    (note?.accepted === false || (call.type === "dynamic-tool" && call.providerExecuted));
  if (wasNotAccepted && outcome === "failed") return STANDINGS.not_run;
  const { status } = STANDINGS[outcome];
  const reason = outcome !== "done" && textAt(call.output, "reason");
  return reason && reason !== sentenceOf(outcome) ? { status, reason } : STANDINGS[outcome];
}

/** What the user said when they turned a call down. */
export function feedbackOf(call: Call): string | undefined {
  const outcome = outcomeOf(call);
  if (outcome !== "declined" && outcome !== "cancelled") return undefined;
  const said = call.approval ? call.approval.reason : textAt(call.output, "feedback");
  return said === sentenceOf(outcome) ? undefined : said;
}

function textAt(output: unknown, key: string): string | undefined {
  return isRecord(output) && typeof output[key] === "string" ? output[key] : undefined;
}
