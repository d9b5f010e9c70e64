// A form as a tree. A change is planned as a second tree, so the two can be compared and shown.
import type { Choice, Traits } from "../controls/traits.js";
import { toJson } from "../core/json.js";

export type Field = Input | Group | Rows;

/** The elements that show a field. */
export interface Control {
  elements: HTMLElement[];
  /** The only one among them that holds text, if there is one. */
  input?: HTMLInputElement | HTMLTextAreaElement;
  /** `register` has the elements, as opposed to a `Controller`. */
  isNative: boolean;
  /** The form holds the text after `valueAsNumber`, `valueAsDate` or `setValueAs`. */
  converts: boolean;
  /** A value is entered through the elements, since only the app knows how it is held or shown. */
  isOperated: boolean;
}

export interface Input extends Traits {
  /** What the user entered, as JSON: a text, a day, an option's value. */
  entry: unknown;
  /** What `setValue` is given to put that entry there. */
  value: unknown;
  /** The value of the field when it is empty. */
  blank: unknown;
  /** A number is held as its text, as the user's own typing would be. */
  holdsText?: boolean;
  /** Its control left the page before it was read, and may have been a password's. */
  mayBeSecret?: boolean;
  /** What is typed in its control but is no value yet, such as half a date. */
  draft?: string;
  /** The option that its control shows, if the form holds another. */
  staleChoice?: Choice;
  control?: Control;
}

export interface Group {
  kind: "group";
  label?: string;
  members: Map<string, Field>;
  /** One control holds the whole object. */
  isControl?: boolean;
  /** The form holds null in place of the object. */
  isNull?: boolean;
}

export interface Rows {
  kind: "rows";
  label?: string;
  rows: Field[];
  /** An empty row, unless nothing tells what one is like. */
  blankRow?: Field;
}

export function isInput(field: Field): field is Input {
  return field.kind !== "group" && field.kind !== "rows";
}

export function join(path: string, key: string | number): string {
  return path === "" ? String(key) : `${path}.${key}`;
}

/** The path that a cell shares with the same cell of every other row: `guests.N.name`. */
export function columnOf(path: string): string {
  return path.replace(/(?<=\.)\d+(?=\.|$)/g, "N");
}

export function childrenOf(field: Field): [string, Field][] {
  if (field.kind === "rows") return field.rows.map((row, at) => [String(at), row]);
  return field.kind === "group" && !field.isNull ? [...field.members] : [];
}

/** A field and all that is inside it, by path. */
export function fieldsIn(field: Field, path = ""): [string, Field][] {
  return [
    [path, field],
    ...childrenOf(field).flatMap(([key, it]) => fieldsIn(it, join(path, key))),
  ];
}

export function inputsIn(field: Field, path = ""): [string, Input][] {
  return fieldsIn(field, path).filter((pair): pair is [string, Input] => isInput(pair[1]));
}

export function fieldAt(root: Field, path: string): Field | undefined {
  const fields = root.kind === "group" || root.kind === "rows" ? childrenOf(root) : [];
  const [key, child] = fields.find(([key]) => `${path}.`.startsWith(`${key}.`)) ?? [];
  return child && key !== path ? fieldAt(child, path.slice(`${key}.`.length)) : child;
}

/** Whether the user can change nothing in it. Values with no control have no say. */
export function isLocked(field: Field): boolean {
  if (isInput(field)) return Boolean(field.isLocked);
  const shown = inputsIn(field).filter(([, input]) => input.control && !isHidden(input));
  return shown.length > 0 && shown.every(([, input]) => input.isLocked);
}

export function isHidden(input: Input): boolean {
  return input.control?.input?.type === "hidden";
}

export function isEmpty(entry: unknown): boolean {
  return (entry ?? "") === "" || (Array.isArray(entry) && entry.length === 0);
}

/** A tree as plain data. Members for which `pick` gives nothing are left out. */
export function toData(field: Field, pick: (input: Input) => unknown): unknown {
  if (isInput(field)) return pick(field);
  if (field.kind === "rows") return field.rows.map((row) => toData(row, pick));
  if (field.isNull) return null;
  const members = [...field.members].map(([key, member]) => [key, toData(member, pick)]);
  return Object.fromEntries(members.filter(([, data]) => data !== undefined));
}

/** Equal for two fields with the same entries. */
export function fingerprint(field: Field): string {
  const entries = fieldsIn(field).flatMap(([path, it]) => {
    if (it.kind === "rows") return `${path} ${it.rows.length}`;
    return isInput(it) && !isEmpty(it.entry) ? `${path} ${JSON.stringify(toJson(it.entry))}` : [];
  });
  return entries.sort().join("\n");
}

export function isSame(one: Field, other: Field): boolean {
  return fingerprint(one) === fingerprint(other);
}
