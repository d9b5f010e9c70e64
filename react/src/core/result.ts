import type { Answer } from "./answers.js";
import { toJson } from "./json.js";
import { dayOrMoment } from "./schemas/dates.js";

// The endpoint summarises a chat at half of what a request may hold, so one turn must fit in the rest.
const MAX_CHARACTERS_IN_A_TURN = 2_000_000;
const MAX_OBJECTS_IN_A_TURN = 50_000;
const CHARACTERS_KEPT = 16_000;

export function success(result: unknown): Answer {
  const output = result === undefined ? { ok: true } : toJson(result, dayOrMoment);
  return { state: "output-available", output };
}

/**
 * A JSON result, cut if it does not fit beside the other calls of its turn. Results that are too
 * large to post would have every later request of their chat refused too.
 */
export function toResult(result: unknown, calls: unknown[]): unknown {
  const text = typeof result === "string" ? result : JSON.stringify(result);
  if (text.length <= CHARACTERS_KEPT) return result;
  const turn = JSON.stringify([result, calls]);
  const fits =
    turn.length <= MAX_CHARACTERS_IN_A_TURN && turn.split(/[[{]/).length <= MAX_OBJECTS_IN_A_TURN;
  if (fits) return result;
  return `${text.slice(0, CHARACTERS_KEPT)}\n[Cut here: the result is too large, at ${text.length} characters. Ask for less.]`;
}
