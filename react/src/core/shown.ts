// What a browser call's card shows beyond its part. It is saved with the result, so it outlasts a reload.
import type { callLabels } from "../labels/calls.js";
import type { Difference } from "../values/differences.js";
import { isRecord, toJson } from "./json.js";
import type { Obstacle } from "./prompt.js";

// The endpoint drops a larger mark, and counts each value as at least 40 characters.
const MOST_CHARACTERS = 60_000;
const LEAST_CHARACTERS_OF_A_VALUE = 40;

/** Names a call by what it does to what, as in "Pressed Save". Each verb has its labels. */
export interface Caption {
  verb: "Press" | "Fill" | "Point" | "Find" | "Read" | "Go";
  name: string;
}

export interface Shown {
  /** With one, the call's input is not shown, since its numbers mean nothing to the user. */
  caption?: Caption;
  preview?: unknown;
  /** The preview is of a state or a form, and says all that the input does. */
  replacesInput?: true;
  /** The preview was too large to save. If it was a change, `changes` may hold what differed. */
  isCut?: true;
  changes?: Difference[];
  /** The address at which `before` can be put back after a reload, as `addressHash` gives it. */
  undoAt?: number;
  /** The paths in the input of what a form says is secret, such as `values.key`. */
  secrets?: string[];
  problems?: ShownProblem[];
  /** The call failed, but it changed something. */
  isPartial?: boolean;
  /** The form was submitted, and nothing tells whether the app accepted it. */
  isUnconfirmed?: boolean;
  /** The messages that appeared after a submit. */
  pageShows?: string[];
  /** The HTTP status of a request that failed after a submit. */
  failedStatus?: number;
}

/** The label that words a problem. */
export type ProblemCode =
  | Extract<keyof typeof callLabels, `${"field" | "screen" | "route"}${string}`>
  | Obstacle
  | "formNotSubmitted"
  | "toolError";

export interface ShownProblem {
  /** The field's label. */
  field?: string;
  code?: ProblemCode;
  message?: string;
  /** The field was left as it was. */
  isSkipped?: true;
}

/** A preview with exactly the keys `before` and `after` is drawn as what changes. */
export function isChange(preview: unknown): preview is { before: unknown; after: unknown } {
  return isRecord(preview) && Object.keys(preview).sort().join() === "after,before";
}

/** A preview that gives nothing is as if there were none. */
export function previewOf(value: unknown): unknown {
  return toJson(value) ?? undefined;
}

/** As much of it as can be saved. It never rejects, since a result waits for it. */
export async function toSave(shown: Shown): Promise<Shown> {
  if (canSave(shown)) return shown;
  const { preview, undoAt: _, ...rest } = shown;
  const cut: Shown = { ...rest, isCut: true };
  if (!isChange(preview)) return cut;
  const changes = await import("../values/differences.js")
    .then(({ differences }) => differences(preview.before, preview.after))
    .catch(() => undefined);
  return canSave({ ...cut, changes }) ? { ...cut, changes } : cut;
}

export function canSave(shown: Shown): boolean {
  return sizeOf(shown) <= MOST_CHARACTERS;
}

function sizeOf(json: unknown): number {
  let size = 0;
  JSON.stringify(json, (key, value: unknown) => {
    const length = typeof value === "string" ? value.length : 0;
    size += Math.max(length, LEAST_CHARACTERS_OF_A_VALUE);
    if (key.length > LEAST_CHARACTERS_OF_A_VALUE) size += key.length;
    return value;
  });
  return size;
}
