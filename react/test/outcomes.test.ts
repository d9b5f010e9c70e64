import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  type Call,
  type CallEvent,
  type CallState,
  nextState,
  OUTCOMES,
  type Outcome,
  outcomeOf,
  sentenceOf,
  stateOf,
} from "../src/core/outcomes.js";

// The endpoint's tests run the same file.
const cases: {
  transitions: Record<CallState, Record<CallEvent, CallState>>;
  outcomes: Record<Outcome, { state: CallState; sentence: string }>;
  parts: { name: string; part: Call; outcome: Outcome | null }[];
} = JSON.parse(readFileSync(join(import.meta.dirname, "../../tests/calls/cases.json"), "utf8"));

test.each(Object.entries(cases.transitions))("each event leads on from %s", (state, row) => {
  const events = Object.keys(row) as CallEvent[];
  const next = events.map((event) => [event, nextState(state as CallState, event)]);
  expect(Object.fromEntries(next)).toEqual(row);
});

test("the page has the endpoint's codes, with the same states and sentences", () => {
  const own = Object.entries(OUTCOMES).map(([code, [state, sentence]]) => [
    code,
    { state, sentence },
  ]);
  expect(Object.fromEntries(own)).toEqual(cases.outcomes);
});

test.each(cases.parts)("$name is $outcome", ({ part, outcome }) => {
  expect(outcomeOf(part) ?? null).toBe(outcome);
  expect(stateOf(part)).toBe(outcome ? cases.outcomes[outcome].state : "waiting");
});

test.each((Object.keys(cases.outcomes) as Outcome[]).filter((code) => code !== "done"))(
  "%s reads the same in a result, an error and a denial",
  (outcome) => {
    const reason = sentenceOf(outcome);
    for (const fields of [
      { state: "output-available", output: { ok: false, reason } },
      { state: "output-error", errorText: reason },
      { state: "output-denied", approval: { id: "a", approved: false, reason } },
    ]) {
      const call = { type: "tool-refund", toolCallId: "c", input: {}, ...fields } as Call;
      expect(outcomeOf(call)).toBe(outcome);
    }
  },
);
