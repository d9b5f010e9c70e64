import { isRecord } from "../core/json.js";

/** One thing that changes. What is added has no `before`, and what is removed has no `after`. */
export interface Difference {
  path: string[];
  before?: unknown;
  after?: unknown;
}

/** Where two JSON values differ, so that one edit in a long list reads as one line. */
export function differences(before: unknown, after: unknown, path: string[] = []): Difference[] {
  if (isRecord(before) && isRecord(after)) {
    const keys = Object.keys({ ...before, ...after });
    return keys.flatMap((key) => differences(before[key], after[key], [...path, key]));
  }
  if (!Array.isArray(before) || !Array.isArray(after)) {
    return before === after ? [] : [{ path, before, after }];
  }
  const same = (a: unknown, b: unknown): boolean => differences(a, b).length === 0;
  if (before.length === after.length) {
    return after.flatMap((item, at) =>
      differences(before[at], item, [...path, rowName(before[at], at)]),
    );
  }
  // Rows that both lists have, in the same order, are left out.
  const found: Difference[] = [];
  let from = 0;
  for (const item of after) {
    const at = before.findIndex((old, index) => index >= from && same(old, item));
    if (at === -1) {
      found.push({ path, after: item });
    } else {
      found.push(...before.slice(from, at).map((old) => ({ path, before: old })));
      from = at + 1;
    }
  }
  return [...found, ...before.slice(from).map((old) => ({ path, before: old }))];
}

function rowName(row: unknown, at: number): string {
  const name = isRecord(row) && (row.title ?? row.name ?? row.label ?? row.text);
  return typeof name === "string" && name !== "" ? name : `#${at + 1}`;
}
