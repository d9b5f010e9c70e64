// Which row of a new list is which row of the old one.
import { diffArrays } from "diff";
import { isRecord, ownMember } from "../core/json.js";
import { isSecretMember } from "./secrets.js";

/** A row's index before and after. */
export type Pair = [from: number, to: number];

export const IDS = ["id", "_id", "Id", "ID", "uuid", "key"];
export const NAMES = ["title", "name", "label", "text", "Title", "Name"];
// The search for the fewest edits is quadratic in their number.
const MOST_EDITS = 500;
/** How far ahead an edited row is looked for, among rows that nothing else identifies. */
const NEARBY = 16;

/** The rows that both lists have, edited or not, in their new order. */
export function pairRows(before: unknown[], after: unknown[]): Pair[] {
  const rows = new Pairing(before, after);
  const [old, next] = [before.map(identity), after.map(identity)];
  for (const [from, to] of inSameOrder(old, next) ?? []) rows.add(from, to);
  const anchors = rows.pairs();
  rows.addEqual(
    (from) => old[from],
    (to) => next[to],
  );

  const key = nameKey(before, after);
  if (key !== undefined) {
    rows.addEqual(
      (from) => ownMember(before[from], key),
      (to) => ownMember(after[to], key),
    );
  }
  let [from, to] = [0, 0];
  for (const [fromEnd, toEnd] of [...anchors, [before.length, after.length] as Pair]) {
    rows.addAlike(range(from, fromEnd), range(to, toEnd), key !== undefined);
    [from, to] = [fromEnd + 1, toEnd + 1];
  }
  return rows.pairs();
}

/** The most items that two sequences have in the same order, or nothing if they differ too much. */
export function inSameOrder<Item>(before: Item[], after: Item[]): Pair[] | undefined {
  const shared = (items: Item[], others: Item[]): number[] => {
    const known = new Set(others);
    return range(0, items.length).filter((at) => known.has(items[at] as Item));
  };
  const [old, next] = [shared(before, after), shared(after, before)];
  const runs = diffArrays(
    old.map((at) => before[at]),
    next.map((at) => after[at]),
    { maxEditLength: MOST_EDITS },
  );
  if (!runs) return undefined;
  const pairs: Pair[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of runs) {
    for (let at = 0; at < count && !added && !removed; at++) {
      pairs.push([old[from + at], next[to + at]] as Pair);
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}

/** The field that names the rows: a usual one, or else the first whose text tells them apart. */
export function nameKey(before: unknown[], after: unknown[]): string | undefined {
  const first = before.find(isRecord) ?? {};
  const keys = Object.keys(first).filter(
    (key) => typeof first[key] === "string" && !isSecretMember(first, key),
  );
  const tellsApart = (rows: unknown[], key: string): boolean =>
    new Set(rows.map((row) => ownMember(row, key)).filter(Boolean)).size === rows.length;
  return (
    NAMES.find((key) => keys.includes(key)) ??
    keys.find((key) => !IDS.includes(key) && tellsApart(before, key) && tellsApart(after, key))
  );
}

class Pairing {
  readonly #before: unknown[];
  readonly #after: unknown[];
  readonly #taken = new Set<number>();
  readonly #sources = new Map<number, number>();

  constructor(before: unknown[], after: unknown[]) {
    this.#before = before;
    this.#after = after;
  }

  pairs(): Pair[] {
    return [...this.#sources].map(([to, from]): Pair => [from, to]).sort((a, b) => a[1] - b[1]);
  }

  add(from: number, to: number): void {
    this.#taken.add(from);
    this.#sources.set(to, from);
  }

  /** Pairs the rows that are left and have the same text, first with first. */
  addEqual(oldText: (from: number) => unknown, newText: (to: number) => unknown): void {
    const waiting = new Map<unknown, number[]>();
    for (const from of range(0, this.#before.length).reverse()) {
      const text = oldText(from);
      if (this.#taken.has(from) || !text) continue;
      if (!waiting.get(text)?.push(from)) waiting.set(text, [from]);
    }
    for (const to of range(0, this.#after.length)) {
      const candidates = this.#sources.has(to) ? undefined : waiting.get(newText(to));
      const from = candidates?.at(-1);
      if (from === undefined || areOthers(this.#before[from], this.#after[to])) continue;
      candidates?.pop();
      this.add(from, to);
    }
  }

  /** Pairs the rows that are left in one stretch of the list, where one reads as an edit of the other. */
  addAlike(oldPlaces: number[], newPlaces: number[], haveNames: boolean): void {
    const old = oldPlaces.filter((from) => !this.#taken.has(from));
    const next = newPlaces.filter((to) => !this.#sources.has(to));
    let start = 0;
    for (const [at, from] of old.entries()) {
      const row = this.#before[from];
      if (isPlain(row)) {
        const to = next[at] as number;
        const isReplaced = old.length === next.length && isPlain(this.#after[to]);
        if (isReplaced) this.add(from, to);
        continue;
      }
      const scores = next.slice(start, start + NEARBY).map((to) => likeness(row, this.#after[to]));
      const best = Math.max(0, ...scores);
      // Another name, and half the rest the same, is more often another row.
      if (haveNames ? best <= 0.5 : best < 0.5) continue;
      start += scores.indexOf(best);
      this.add(from, next[start++] as number);
    }
  }
}

/** The share of their fields that two rows have in common. */
function likeness(a: unknown, b: unknown): number {
  if (isPlain(b) || Array.isArray(a) !== Array.isArray(b) || areOthers(a, b)) return 0;
  const keys = Object.keys({ ...(a as object), ...(b as object) });
  const same = keys.filter((key) => asText(ownMember(a, key)) === asText(ownMember(b, key)));
  return same.length / keys.length;
}

function areOthers(a: unknown, b: unknown): boolean {
  const [one, other] = [idOf(a), idOf(b)];
  return one !== undefined && other !== undefined && one !== other;
}

function identity(row: unknown): string {
  return idOf(row) ?? asText(row);
}

function idOf(row: unknown): string | undefined {
  const id = IDS.map((key) => ownMember(row, key)).find((value) => value || value === 0);
  return id === undefined || !isPlain(id) ? undefined : `#${id}`;
}

/** The same for equal values, whatever the order of their keys. */
function asText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(asText)}]`;
  if (!isRecord(value)) return String(JSON.stringify(value));
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${asText(value[key])}`)}}`;
}

function isPlain(value: unknown): boolean {
  return typeof value !== "object" || value === null;
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, at) => start + at);
}
