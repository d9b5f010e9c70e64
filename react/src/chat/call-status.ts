import { CANCELLED, type Call, DECLINED, INTERRUPTED, UNMOUNTED } from "../core/history.js";
import { isRecord } from "../core/json.js";
import type { Note } from "../core/notes.js";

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
}

/** How a call stands, in the user's terms. `unfinished` is its status if it has no result yet. */
export function standing(call: Call, note: Note | undefined, unfinished: CallStatus): Standing {
  switch (call.state) {
    case "output-available":
      return call.preliminary ? { status: unfinished } : ofResult(call.output);
    case "output-error":
      if (call.errorText === INTERRUPTED) return { status: "Stopped" };
      // A restored chat has no notes, but the endpoint ends a browser call for no other reason.
      if (note?.accepted === false || (call.type === "dynamic-tool" && call.providerExecuted))
        return { status: "Mistyped" };
      return { status: "Failed", reason: call.errorText };
    case "output-denied":
      if (call.approval?.reason === CANCELLED) return { status: "Cancelled" };
      // The endpoint also denies an approval that has expired.
      return { status: call.approval?.approved ? "Failed" : "Declined" };
    case "approval-responded":
      if (!call.approval.approved) return { status: "Declined" };
  }
  return { status: unfinished };
}

function ofResult(output: unknown): Standing {
  if (!isRecord(output) || (output.ok !== false && output.success !== false)) {
    return { status: "Done" };
  }
  if (output.reason === DECLINED) return { status: "Declined" };
  if (output.reason === CANCELLED || output.reason === UNMOUNTED) return { status: "Cancelled" };
  const errors = isRecord(output.errors) ? Object.values(output.errors) : [];
  const said = [output.reason, output.message, output.error, ...errors];
  return { status: "Failed", reason: said.filter((text) => typeof text === "string").join(" ") };
}
