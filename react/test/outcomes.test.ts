import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { standing } from "../src/chat/call-status.js";
import type { Call } from "../src/core/history.js";
import { outcomeOf, SENTENCES } from "../src/core/outcomes.js";

const python = process.env.PYTHON ?? join(import.meta.dirname, "../../.venv/bin/python");

test("the page and the endpoint have the same outcomes, with the same sentences", () => {
  const script = `
import json
from agentickit_pai.outcomes import Outcome
print(json.dumps({outcome: outcome.sentence for outcome in Outcome}))`;
  expect(SENTENCES).toEqual(JSON.parse(execFileSync(python, ["-c", script]).toString()));
});

test.each([
  ["declined", "Declined"],
  ["cancelled", "Cancelled"],
  ["interrupted", "Stopped"],
  ["reply_failed", "Mistyped"],
  ["approval_missing", "Cancelled"],
  ["approval_expired", "Failed"],
  ["approval_spent", "Done"],
] as const)("%s reads the same in a result, an error and a denial", (outcome, status) => {
  const reason = SENTENCES[outcome];
  for (const fields of [
    { state: "output-available", output: { ok: false, reason } },
    { state: "output-error", errorText: reason },
    { state: "output-denied", approval: { id: "a", approved: false, reason } },
  ]) {
    const call = { type: "tool-refund", toolCallId: "c", input: {}, ...fields } as Call;
    expect(outcomeOf(call)).toBe(outcome);
    expect(standing(call, undefined, "Running").status).toBe(status);
  }
});

test("a code counts for more than the words beside it", () => {
  const call = {
    type: "dynamic-tool",
    state: "output-available",
    output: { ok: false, reason: "No seat suits me." },
    resultProviderMetadata: { pilot: { outcome: "cancelled" } },
  } as unknown as Call;
  expect(standing(call, undefined, "Running")).toEqual({
    status: "Cancelled",
    reason: "No seat suits me.",
  });
});

test("an approval that got no result may have taken effect", () => {
  const call = { state: "approval-responded", approval: { id: "a", approved: true } } as Call;
  expect(standing(call, undefined, "Stopped").explanation).toBe("toolMayHaveRun");
});
