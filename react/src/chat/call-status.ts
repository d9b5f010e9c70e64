// A call's state in the user's terms. The table in core/outcomes.ts decides that state.
import { isRecord } from "../core/json.js";
import { resultMarks } from "../core/marks.js";
import {
  type Call,
  type CallState,
  nextState,
  type Outcome,
  outcomeOf,
  sentenceOf,
  stateOf,
} from "../core/outcomes.js";
import type { Shown } from "../core/shown.js";
import type { Labels } from "./labels.js";

/** Each has the label `tool<Status>`. `Stopped` reads "Interrupted", and `Mistyped` "Not run". */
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

/** What the page is doing about a call that has no result. It is nothing once its turn is over. */
export type Activity = "Running" | "Queued" | "Waiting" | undefined;

const STATUSES: Partial<Record<CallState, CallStatus>> = {
  done: "Done",
  failed: "Failed",
  declined: "Declined",
  not_run: "Mistyped",
  unknown: "Stopped",
};

/** For each code of a call that never started, its status and the label that says why. */
const NOT_RUN: Partial<Record<Outcome, [CallStatus, keyof Labels & `tool${string}`]>> = {
  cancelled: ["Cancelled", "toolCancelledFirst"],
  unmounted: ["Cancelled", "toolUnmounted"],
  approval_missing: ["Cancelled", "toolNotApproved"],
  approval_expired: ["Mistyped", "toolApprovalLapsed"],
  reply_failed: ["Mistyped", "toolReplyFailed"],
  not_run: ["Mistyped", "toolNotStarted"],
};

export function statusOf(call: Call, activity: Activity): CallStatus {
  const outcome = outcomeOf(call);
  if (outcome) return NOT_RUN[outcome]?.[0] ?? (STATUSES[stateOf(call)] as CallStatus);
  if (activity) return activity;
  // Its turn broke off. Only a question or half an input proves that nothing has started it.
  const isUnstarted = call.state === "approval-requested" || call.state === "input-streaming";
  return STATUSES[nextState("waiting", isUnstarted ? "close" : "forget")] as CallStatus;
}

/** What a card is headed with. A form's own report can say more than its call's state. */
export type Heading = CallStatus | "PartlyDone" | "Submitted";

export function headingOf(status: CallStatus, { isPartial, isUnconfirmed }: Shown): Heading {
  if (status === "Failed" && isPartial) return "PartlyDone";
  return status === "Done" && isUnconfirmed ? "Submitted" : status;
}

/** What became of a call that did not succeed. */
export function explanationOf(call: Call, status: CallStatus, labels: Labels): string | undefined {
  if (status === "Stopped") return labels.toolMayHaveRun;
  const outcome = outcomeOf(call);
  if (!outcome) return status === "Mistyped" ? labels.toolReplyFailed : undefined;
  if (status === "Done" || feedbackOf(call)) return undefined;
  const reason =
    textAt(resultMarks(call), "reason") ||
    textAt(call.output, "reason") ||
    textAt(call.output, "message");
  if (reason && reason !== sentenceOf(outcome)) return reason;
  if (status === "Failed") return labels.toolError;
  // A model's mistake has no code of its own, but it comes with words that tell the model of it.
  if (outcome === "not_run" && call.errorText && call.errorText !== sentenceOf(outcome)) {
    return labels.toolMistake;
  }
  const label = NOT_RUN[outcome]?.[1];
  return label && labels[label];
}

/** What the user said when they turned a call down. */
export function feedbackOf(call: Call): string | undefined {
  const outcome = outcomeOf(call);
  if (outcome !== "declined" && outcome !== "cancelled") return undefined;
  const said = call.approval ? call.approval.reason : textAt(call.output, "feedback");
  return said === sentenceOf(outcome) ? undefined : said;
}

function textAt(value: unknown, key: string): string | undefined {
  return isRecord(value) && typeof value[key] === "string" ? value[key] : undefined;
}
