// Decides what a call would change, and what it may not. It changes nothing itself.

import { Refusal, toEntry } from "../controls/entries.js";
import { isRecord } from "../core/json.js";
import type { Binding } from "./binding.js";
import {
  type Field,
  fieldAt,
  type Group,
  inputsIn,
  isHidden,
  isInput,
  isLocked,
  isSame,
  join,
  type Rows,
} from "./fields.js";
import { fieldPaths } from "./guide.js";
import { withEntry } from "./inputs.js";
import { readValue } from "./read.js";

export interface Change {
  path: string;
  before: Field;
  after: Field;
}

/** What becomes of one path that the model named. */
export type Step = Change | { path: string; refusal: Refusal };

/** Plans a call for the form as it is now. */
export type Planner = (root: Group) => Step[];

const MOST_NAMED = 30;

export function isChange(step: Step): step is Change {
  return "after" in step;
}

export function planValues(binding: Binding, values: object): Planner {
  return (root) => {
    const plan = (path: string, given: unknown): Step[] => {
      const field = fieldAt(root, path);
      const isOpen = !field || (field.kind === "group" && !field.isNull);
      // A group is written member by member, so the members that are not named keep their values.
      if (isOpen && isRecord(given) && !(field as Group | undefined)?.isControl) {
        return Object.entries(given).flatMap(([key, member]) => plan(join(path, key), member));
      }
      const isGroup = field?.kind === "group" && !field.isNull && !field.isControl;
      return [
        step(root, path, isGroup ? undefined : field, (it) => filled(binding, it, given, path)),
      ];
    };
    return Object.entries(values).flatMap(([path, given]) => plan(path, given));
  };
}

export function planAddition(binding: Binding, path: string, given: unknown): Planner {
  return planRows(path, (list) => [
    ...list.rows,
    newRow(binding, list, given, join(path, list.rows.length)),
  ]);
}

export function planRemoval(path: string, index: number): Planner {
  return planRows(path, ({ rows }) => {
    if (!rows[index]) throw new Refusal(path, "The list has no such row. Rows count from 0.");
    if (isLocked(rows[index])) throw locked(path);
    return rows.toSpliced(index, 1);
  });
}

function planRows(path: string, change: (list: Rows) => Field[]): Planner {
  return (root) => {
    const field = fieldAt(root, path);
    const list = field?.kind === "rows" ? field : undefined;
    return [step(root, path, list, (it) => ({ ...it, rows: change(it) }))];
  };
}

function step<F extends Field>(
  root: Group,
  path: string,
  before: F | undefined,
  change: (field: F) => Field,
): Step {
  try {
    if (!before) throw noSuchField(path, fieldPaths(root));
    if (before.kind === "file")
      throw new Refusal(path, "Only the user can choose a file.", "fieldFile");
    if (isLocked(before)) throw locked(path);
    return { path, before, after: change(before) };
  } catch (error) {
    if (error instanceof Refusal) return { path, refusal: error };
    throw error;
  }
}

function locked(path: string): Refusal {
  return new Refusal(path, "This field is read-only or disabled.", "fieldLocked");
}

function noSuchField(path: string, known: string[]): Refusal {
  const named = [...known.slice(0, MOST_NAMED), ...(known.length > MOST_NAMED ? ["…"] : [])];
  return new Refusal(
    path,
    `The form has no such field to fill in. Use: ${named.join(", ")}.`,
    "fieldUnknown",
  );
}

/** The field once it holds what the model gave. */
function filled(binding: Binding, field: Field, given: unknown, path: string): Field {
  if (field.kind === "rows") return filledRows(binding, field, given, path);
  if (field.kind === "group") return filledGroup(binding, field, given, path);
  // A row may be given back as it is, with the cells that cannot be changed.
  const isStale = field.staleChoice && !field.isLocked;
  if (JSON.stringify(given) === JSON.stringify(field.entry) && !isStale) return field;
  if (field.isLocked) throw locked(path);
  const after = withEntry(field, toEntry(field, given, path));
  return isSame(after, field) && field.value !== undefined && !isStale ? field : after;
}

function filledGroup(binding: Binding, group: Group, given: unknown, path: string): Group {
  if (given === null && (group.isControl || group.isNull)) return { ...group, isNull: true };
  const open = [...group.members].filter(
    ([, it]) => !isLocked(it) && !(isInput(it) && isHidden(it)),
  );
  const shown = open.filter(([, it]) => inputsIn(it).some(([, input]) => input.control));
  const [only, another] = shown.length > 0 ? shown : open;
  const keys = open.map(([key]) => key);
  // "Ann" for a row that has only a name can mean nothing else.
  const isCell = only && !another && isInput(only[1]) && typeof given !== "object";
  const values = isCell ? { [only[0]]: given } : given;
  if (!isRecord(values)) throw new Refusal(path, `Expected an object with: ${keys.join(", ")}.`);
  const members = new Map(group.members);
  for (const [key, value] of Object.entries(values)) {
    const member = members.get(key);
    if (!member) throw noSuchField(join(path, key), keys);
    members.set(key, filled(binding, member, value, join(path, key)));
  }
  return { ...group, members, isNull: false };
}

function filledRows(binding: Binding, list: Rows, given: unknown, path: string): Rows {
  if (!Array.isArray(given)) throw new Refusal(path, "Expected a list.");
  const left = new Set(list.rows);
  const fits = (row: Field | undefined, item: unknown): boolean => {
    try {
      const isBlank = isRecord(item) && Object.keys(item).length === 0;
      return (
        !!row && left.has(row) && !isBlank && isUnchanged(row, filled(binding, row, item, path))
      );
    } catch {
      return false;
    }
  };
  // A row that the model repeats is that row, with the cells that it did not name, such as an id.
  const kept = given.map((item, at) => {
    const row = [list.rows[at], ...left].find((it) => fits(it, item));
    if (row) left.delete(row);
    return row;
  });
  const rows = given.map((item, at) => {
    const row = list.rows[at];
    const isEdited = !kept[at] && row && given.length === list.rows.length && left.delete(row);
    if (isEdited) return filled(binding, row, item, join(path, at));
    return kept[at] ?? newRow(binding, list, item, join(path, at));
  });
  if ([...left].some(isLocked)) throw locked(path);
  return { ...list, rows };
}

/** `filled` keeps an input that it does not change, so no entries need to be compared. */
function isUnchanged(before: Field, after: Field): boolean {
  const [olds, news] = [inputsIn(before), inputsIn(after)];
  return olds.length === news.length && olds.every(([, input], at) => input === news[at]?.[1]);
}

function newRow(binding: Binding, { blankRow }: Rows, given: unknown, path: string): Field {
  if (blankRow && isLocked(blankRow)) throw locked(path);
  if (blankRow) return filled(binding, blankRow, given, path);
  if (!isRecord(given)) throw new Refusal(path, "Expected an object.");
  return readValue(binding, path, given);
}
