// What the model is told about a form's fields. It depends on their values as little as it can.

import { enabledChoices, listChoices, shorten, words } from "../controls/choices.js";
import { DATE_FORMATS } from "../controls/dates.js";
import { toWords } from "../values/words.js";
import {
  childrenOf,
  columnOf,
  type Field,
  fieldsIn,
  type Group,
  type Input,
  isInput,
  isLocked,
  join,
} from "./fields.js";

const MOST_PATHS = 200;
const LONGEST_TEXT = 120;

/** The paths that can be written now: single values, whole lists, and the cells of their rows. */
export function fieldPaths(root: Group): string[] {
  return fieldsIn(root)
    .filter(([path, field]) => path !== "" && isListed(path, field) && !isLocked(field))
    .map(([path]) => path);
}

function isListed(path: string, field: Field): boolean {
  if (field.kind === "group") return Boolean(field.isNull || field.isControl);
  return (
    field.kind === "rows" || field.value !== undefined || !!field.control || columnOf(path) === path
  );
}

/** A form that has too many paths to list names only the first and the last row of each list. */
export function listedPaths(root: Group): { paths: string[]; isComplete: boolean } {
  const all = fieldPaths(root);
  if (all.length <= MOST_PATHS) return { paths: all, isComplete: true };
  const lasts = new Map(all.map((path) => [columnOf(path), path]));
  const firsts = new Map(all.toReversed().map((path) => [columnOf(path), path]));
  const ends = new Set([...firsts.values(), ...lasts.values()]);
  return { paths: all.filter((path) => ends.has(path)).slice(0, MOST_PATHS), isComplete: false };
}

export function listPaths(root: Group): string[] {
  return fieldsIn(root)
    .filter(([, field]) => field.kind === "rows" && !isLocked(field))
    .map(([path]) => path)
    .slice(0, MOST_PATHS);
}

/** A line for each field, and for each column of a list. */
export function guide(root: Group): string[] {
  return lines(root, "").slice(0, MOST_PATHS);
}

function lines(field: Field, path: string): string[] {
  if (isLocked(field)) return [];
  if (field.kind === "group") {
    const members = childrenOf({ ...field, isNull: false });
    return members.flatMap(([key, member]) => lines(member, join(path, key)));
  }
  const key = path.split(".").at(-1) ?? "";
  const saysMore = field.label && words(field.label) !== words(toWords(key));
  const name = saysMore ? `${path} (${shorten(field.label ?? "", LONGEST_TEXT)})` : path;
  if (!isInput(field)) {
    return [`${name}: list of rows`, ...(field.blankRow ? lines(field.blankRow, `${path}.N`) : [])];
  }
  const description = field.description ? `. ${shorten(field.description, LONGEST_TEXT)}` : "";
  return [`${name}: ${takes(field)}${description}`];
}

function takes(input: Input): string {
  const { kind, format, min, max, maxLength } = input;
  if (enabledChoices(input).length > 0) {
    return `${kind === "list" ? "list, any" : "one"} of ${listChoices(input)}`;
  }
  const names: Partial<Record<string, string>> = { boolean: "true or false", any: "any value" };
  return [
    DATE_FORMATS[kind] ?? format ?? names[kind] ?? kind,
    min !== undefined && `at least ${min}`,
    max !== undefined && `at most ${max}`,
    maxLength !== undefined && `at most ${maxLength} characters`,
  ]
    .filter(Boolean)
    .join(", ");
}
