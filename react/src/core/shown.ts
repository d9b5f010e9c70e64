// What a browser call's card shows beyond its part. It is saved with the result, so it outlasts a reload.
import type { Difference } from "../values/differences.js";
import { isRecord } from "./json.js";

// The endpoint drops a larger mark, and counts each value as at least 40 characters.
const MOST_CHARACTERS = 60_000;
const LEAST_CHARACTERS_OF_A_VALUE = 40;

export interface Shown {
  preview?: unknown;
  /** The preview is of a state or a form, and says all that the input does. */
  replacesInput?: true;
  /** The preview was too large to save. If it was a change, `changes` may hold what differed. */
  isCut?: true;
  changes?: Difference[];
  /** The address at which `before` can be put back after a reload, as `addressHash` gives it. */
  undoAt?: number;
}

/** A preview with exactly the keys `before` and `after` is drawn as what changes. */
export function isChange(preview: unknown): preview is { before: unknown; after: unknown } {
  return isRecord(preview) && Object.keys(preview).sort().join() === "after,before";
}

/** As much of it as can be saved. It never rejects, since a result waits for it. */
export async function toSave(shown: Shown): Promise<Shown> {
  if (sizeOf(shown) <= MOST_CHARACTERS) return shown;
  const { preview, replacesInput } = shown;
  const cut: Shown = { replacesInput, isCut: true };
  if (!isChange(preview)) return cut;
  const changes = await import("../values/differences.js")
    .then(({ differences }) => differences(preview.before, preview.after))
    .catch(() => undefined);
  return sizeOf(changes) <= MOST_CHARACTERS ? { ...cut, changes } : cut;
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
