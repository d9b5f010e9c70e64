import { isRecord, ownMember } from "../core/json.js";
import { inSameOrder, nameKey, type Pair, pairRows } from "./rows.js";
import { isSecretMember, maskedWhole } from "./secrets.js";
import { toWords, wordsFor } from "./words.js";

/** One thing that changes. What is added has no `before`, and what is removed has no `after`. */
export interface Difference {
  /** The keys and the rows' names that lead to it, as the user reads them. */
  path: string[];
  before?: unknown;
  after?: unknown;
  /** A row's place in the old list and in the new, from 1. A row that moves has both, and no value. */
  from?: number;
  to?: number;
  /** In place of many moves, the names of the rows that stay, in their new order. */
  order?: string[];
}

const FEW_MOVES = 3;

/** Where two JSON values differ, so that one edit in a long list reads as one line. */
export function differences(
  before: unknown,
  after: unknown,
  toName = toWords,
  path: string[] = [],
): Difference[] {
  if (Array.isArray(before) && Array.isArray(after)) return inList(before, after, toName, path);
  if (!isRecord(before) || !isRecord(after)) {
    return before === after ? [] : [{ path, before, after }];
  }
  const keys = Object.keys({ ...before, ...after });
  const words = wordsFor(keys, toName);
  return keys.flatMap((key, at) => {
    const [old, next] = [ownMember(before, key), ownMember(after, key)];
    const keyPath = [...path, words[at] as string];
    const found = differences(old, next, toName, keyPath);
    const isSecret = found[0] && (isSecretMember(before, key) || isSecretMember(after, key));
    return isSecret ? { path: keyPath, before: maskedWhole(old), after: maskedWhole(next) } : found;
  });
}

function inList(
  before: unknown[],
  after: unknown[],
  toName: typeof toWords,
  path: string[],
): Difference[] {
  const pairs = pairRows(before, after);
  const sources = new Map(pairs.map(([from, to]) => [to, from]));
  const kept = new Set(sources.values());
  const moved = movedRows(pairs);
  const names = rowNames(before, nameKey(before, after), toName("id"));

  const found: Difference[][] = [];
  let next = 0;
  const removeUntil = (isEnd: (from: number) => boolean): void => {
    for (; next < before.length && !isEnd(next); next++) {
      if (!kept.has(next)) found.push([{ path, before: before[next], from: next + 1 }]);
    }
  };
  for (const [to, row] of after.entries()) {
    const from = sources.get(to);
    if (from === undefined) {
      removeUntil((at) => kept.has(at));
      found.push([{ path, after: row, to: to + 1 }]);
      continue;
    }
    const rowPath = [...path, names[from] as string];
    if (moved?.has(from)) found.push([{ path: rowPath, from: from + 1, to: to + 1 }]);
    else removeUntil((at) => at > from);
    // A plain value is its own name, which its edit would only repeat.
    const editPath = typeof before[from] === "object" ? rowPath : [...path, `#${from + 1}`];
    found.push(differences(before[from], row, toName, editPath));
  }
  removeUntil(() => false);
  if (!moved) found.push([{ path, order: pairs.map(([from]) => names[from] as string) }]);
  return found.flat();
}

/** The old indexes of the fewest rows whose moves give the new order, unless it is mostly new. */
function movedRows(pairs: Pair[]): Set<number> | undefined {
  const order = pairs.map(([from]) => from);
  const sorted = [...order].sort((a, b) => a - b);
  const staying = inSameOrder(sorted, order);
  if (!staying) return undefined;
  const moved = new Set(order);
  for (const [, at] of staying) moved.delete(order[at] as number);
  return moved.size > FEW_MOVES && moved.size > staying.length ? undefined : moved;
}

/** A row with no name, or with one that others share, is known by its old place. */
function rowNames(rows: unknown[], key: string | undefined, id: string): string[] {
  const names = rows.map((row) => {
    const name = isRecord(row) ? ownMember(row, key ?? "id") : row;
    if (typeof name === "number" && isRecord(row)) return `${id} ${name}`;
    return typeof name === "string" || typeof name === "number" ? String(name) : "";
  });
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return names.map((name, at) => {
    if (name.trim() === "") return `#${at + 1}`;
    return counts.get(name) === 1 ? name : `${name} (#${at + 1})`;
  });
}
