// Takes back a call's changes, and leaves alone what has been changed since.
import type { Binding } from "./binding.js";
import {
  childrenOf,
  type Field,
  fieldAt,
  fingerprint,
  isInput,
  isSame,
  join,
  type Rows,
} from "./fields.js";
import type { Change } from "./plan.js";
import { readForm } from "./read.js";
import { without } from "./without.js";
import { write } from "./write.js";

/** Whether all of them could be taken back. */
export async function undo(binding: Binding, changes: Change[]): Promise<boolean> {
  if (!binding.newest()) return false;
  let isWhole = true;
  // A choice comes back before the fields that depend on it.
  for (const { path, before, after } of changes.flatMap(split)) {
    const now = fieldAt(readForm(binding), path);
    if (now && isSame(now, before)) continue;
    const restored = now && (isSame(now, after) ? before : withRowsRestored(before, after, now));
    if (!now || !restored) {
      isWhole = false;
      continue;
    }
    await write(binding, { path, before: now, after: restored });
    await binding.rendered();
    // A file that was cleared cannot be chosen again, and an app may turn a value down.
    const held = fieldAt(readForm(binding), path);
    isWhole &&= held !== undefined && isSame(held, restored);
    if (binding.form.getFieldState(path).invalid) binding.form.clearErrors(path);
  }
  return isWhole;
}

/** The smallest changes that make up a change. */
export function split({ path, before, after }: Change): Change[] {
  if (isSame(before, after)) return [];
  const [olds, news] = [new Map(childrenOf(before)), childrenOf(after)];
  const isAlike = olds.size === news.length && news.every(([key]) => olds.has(key));
  if (isInput(after) || !isAlike || (after.kind === "rows" && hasMoved(before as Rows, after))) {
    return [{ path, before, after }];
  }
  return news.flatMap(([key, child]) =>
    split({ path: join(path, key), before: olds.get(key) as Field, after: child }),
  );
}

function hasMoved(before: Rows, after: Rows): boolean {
  const olds = before.rows.map(fingerprint);
  return after.rows.map(fingerprint).some((row, at) => row !== olds[at] && olds.includes(row));
}

/** The rows as they are now, less those that the call added, and with those that it removed. */
function withRowsRestored(before: Field, after: Field, now: Field): Rows | undefined {
  if (before.kind !== "rows" || after.kind !== "rows" || now.kind !== "rows") return undefined;
  const added = unmatched(after.rows, before.rows);
  const removed = unmatched(before.rows, after.rows);
  if (added.length + removed.length === 0 || unmatched(added, now.rows).length > 0)
    return undefined;
  const rows = unmatched(now.rows.toReversed(), added).reverse();
  for (const row of removed) rows.splice(before.rows.indexOf(row), 0, row);
  return { ...now, rows };
}

function unmatched(rows: Field[], others: Field[]): Field[] {
  return without(rows, others, fingerprint);
}
