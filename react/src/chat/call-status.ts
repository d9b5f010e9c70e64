import type { Call } from "../core/history.js";
import { isRecord } from "../core/json.js";
import type { Note } from "../core/notes.js";
import { type Outcome, outcomeOf } from "../core/outcomes.js";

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
  /** Why it failed. */
  reason?: string;
  mayHaveRun?: boolean;
}

const STATUSES: Record<Outcome, CallStatus> = {
  done: "Done",
  failed: "Failed",
  crashed: "Failed",
  declined: "Declined",
  cancelled: "Cancelled",
  unmounted: "Cancelled",
  interrupted: "Stopped",
  not_run: "Mistyped",
  reply_failed: "Failed",
  unanswered: "Stopped",
  approval_missing: "Cancelled",
  approval_overtaken: "Stopped",
  approval_invalid: "Failed",
  approval_expired: "Failed",
  approval_spent: "Failed",
};

/** How a call stands, in the user's terms. `unfinished` is its status if it has no result yet. */
export function standing(call: Call, note: Note | undefined, unfinished: CallStatus): Standing {
  const outcome = outcomeOf(call);
  const status = outcome ? STATUSES[outcome] : unfinished;
  const wasRunning = call.state === "input-available" && call.providerExecuted;
  if (status === "Stopped") return { status, mayHaveRun: outcome !== undefined || wasRunning };
  if (status !== "Failed") return { status };
  if (call.state !== "output-error") return { status, reason: reasonIn(call.output) };
  // A restored chat has no notes, but the endpoint ends a browser call for no other reason.
  if (note?.accepted === false || (call.type === "dynamic-tool" && call.providerExecuted))
    return { status: "Mistyped" };
  return { status, reason: call.errorText };
}

function reasonIn(output: unknown): string | undefined {
  if (!isRecord(output)) return undefined;
  const errors = isRecord(output.errors) ? Object.values(output.errors) : [];
  const said = [output.reason, output.message, output.error, ...errors];
  return said.filter((text) => typeof text === "string").join(" ");
}
