import { messageOf, toJson } from "./json.js";
import { type ResultMarks, unmarkAsked } from "./marks.js";
import { type Call, type Outcome, sentenceOf } from "./outcomes.js";
import type { Edits } from "./prompt.js";

/** How a call ends, or how its approval is answered, as fields of its part. */
export type Answer = { resultProviderMetadata?: { pilot: ResultMarks } } & (
  | { state: "output-available"; output: unknown }
  | { state: "output-error"; errorText: string }
  | {
      state: "approval-responded" | "output-denied";
      approval: { id: string; approved: boolean; reason?: string; input?: Edits };
    }
);

export function marked(answer: Answer, marks: ResultMarks): Answer {
  const pilot = { ...answer.resultProviderMetadata?.pilot, ...marks };
  return { ...answer, resultProviderMetadata: { pilot } };
}

export function failure(error: unknown, outcome: Outcome = "failed"): Answer {
  const errorText = messageOf(error) || "The action failed.";
  return marked({ state: "output-error", errorText }, { outcome });
}

/** The answer of a browser call that does not run. */
export function refusal(outcome: Outcome, said?: { reason?: string; feedback?: string }): Answer {
  const { reason = sentenceOf(outcome), feedback } = said ?? {};
  const output = toJson({ ok: false, reason, feedback });
  return marked({ state: "output-available", output }, { outcome });
}

/** The user's own words in their no to a browser call. */
export function feedbackIn(said: Answer): string | undefined {
  return "output" in said ? (said.output as { feedback?: string }).feedback : undefined;
}

/** The call with this answer in place of any that it had. */
export function answered(call: Call, answer: Answer): Call {
  const cleared = {
    output: undefined,
    errorText: undefined,
    preliminary: undefined,
    resultProviderMetadata: undefined,
  };
  return { ...unmarkAsked(call), ...cleared, ...answer } as Call;
}

/** The call as it ends when all that the page has is its outcome. */
export function endedAs(call: Call, outcome: Outcome): Call {
  const reason = sentenceOf(outcome);
  const approved = outcome !== "cancelled" && outcome !== "declined";
  const approval = call.approval && { ...call.approval, approved, reason: undefined };
  if (approved) return answered({ ...call, approval } as Call, failure(reason, outcome));
  if (!approval) return answered(call, refusal(outcome));
  return answered(call, {
    state: "output-denied",
    approval: { id: approval.id, approved, reason },
  });
}
