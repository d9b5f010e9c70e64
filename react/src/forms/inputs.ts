// One field that holds a single value or a plain list: what it takes, and what is entered in it.

import { DATE_FORMATS, dateText, inputText, toDate } from "../controls/dates.js";
import { tidy } from "../controls/labels.js";
import type { Choice, Kind } from "../controls/traits.js";
import { isRecord } from "../core/json.js";
import { draftIn, mayShowFallback, readControl, shownText } from "./controls.js";
import type { Shown } from "./elements.js";
import { type Control, columnOf, type Input, isEmpty } from "./fields.js";
import { type Described, defined } from "./schema.js";

export interface Sources {
  path: string;
  value?: unknown;
  /** Its default value. */
  start?: unknown;
  schema?: Described;
  shown?: Shown;
  /** Whether `value` is the one that the control shows now. */
  isLive: boolean;
  /** Its validation message, which an app may draw inside the label. */
  error?: string;
}

export function readInput(sources: Sources): Input {
  const { path, start, schema, shown, isLive, error } = sources;
  const isUnset = !isLive && sources.value === undefined;
  const value = isUnset && shown ? ownDefault(shown, path) : sources.value;
  // A default does not change as the form is filled in, and so neither does what the model is told.
  const sample = start ?? value;
  const held = schema?.traits.kind ?? kindOf(sample);
  const read = shown && readControl(shown, held === "list");
  const control = read?.control;
  const isText = control?.input && (control.isNative || control.input.name === path);
  const converted = { number: "number", date: "date", custom: "text" } as const;
  const kind: Kind =
    (read?.kind === "number" && held === "integer" && !control?.converts ? held : read?.kind) ??
    (control?.converts && shown?.conversion ? converted[shown.conversion] : undefined) ??
    (control?.isNative && held === "Date" ? "date" : held) ??
    (isText ? "text" : "any");
  const isNumber = held === "number" || held === "integer";
  // Only the app knows whether it keeps such an input's text or its number.
  if (control && read.kind === "number" && !control.isNative && !held) control.isOperated = true;

  const input: Input = {
    ...schema?.traits,
    ...defined(read ?? {}),
    kind,
    label: tidy(error ? read?.label?.replace(error, "") : read?.label) ?? schema?.traits.label,
    isLocked:
      read?.isLocked ||
      shown?.isDisabled ||
      schema?.traits.isLocked ||
      kind === "file" ||
      // Text in place of a date library's object would break the control.
      (isRecord(sample) && Object.getPrototypeOf(Object.getPrototypeOf(sample) ?? {}) !== null),
    holdsText: control?.converts || (control?.isNative ? !isNumber : held === "text"),
    blank: undefined,
    entry: undefined,
    value,
  };
  input.blank = blankOf(input, Boolean(schema?.isNullable) || start === null, held);
  input.entry = entryOf(input, isLive);
  if (isLive && control) {
    input.draft = draftIn(control, isEmpty(input.entry));
    input.staleChoice = staleChoiceOf(input, control);
  }
  if (control?.converts || (control?.isNative && value instanceof Date)) {
    input.value = String(input.entry ?? "");
  }
  return input;
}

/** A select that keeps its own state does not follow a reset, or a value that code has set. */
function staleChoiceOf({ kind, choices = [], entry }: Input, control: Control): Choice | undefined {
  if (kind !== "choice" || !control.isOperated) return undefined;
  const shown = choices.find(({ value }) => value !== "" && String(value) === shownText(control));
  // An app may hold an option in a form of its own, such as an object.
  const isComparable = isEmpty(entry)
    ? !mayShowFallback(control)
    : choices.some(({ value }) => value === entry);
  return isComparable && shown?.value !== entry ? shown : undefined;
}

/** An input's `defaultValue` prop. In a row, that may be what was typed before it was last mounted. */
function ownDefault({ elements, isNative, ownerOf }: Shown, path: string): unknown {
  const [input] = elements as HTMLInputElement[];
  const mayHaveOne = isNative && input?.defaultValue && columnOf(path) === path;
  return mayHaveOne ? ownerOf(input)?.props.defaultValue : undefined;
}

function kindOf(value: unknown): Kind | undefined {
  if (Array.isArray(value)) return "list";
  if (value instanceof Date) return "Date";
  if (filesIn(value)) return "file";
  const kinds: Record<string, Kind> = { string: "text", number: "number", boolean: "boolean" };
  return kinds[typeof value];
}

function filesIn(value: unknown): File[] | undefined {
  const type = Object.prototype.toString.call(value);
  if (type === "[object FileList]") return [...(value as FileList)];
  if (type === "[object File]") return [value as File];
  return Array.isArray(value) && filesIn(value[0]) ? value : undefined;
}

function blankOf({ kind, control }: Input, isNullable: boolean, held: Kind | undefined): unknown {
  if (kind === "list") return [];
  if (kind === "boolean") return isNullable && !control ? null : false;
  if (kind === "file" || held === "Date") return control?.isNative && kind !== "file" ? "" : null;
  if (control?.isNative) return "";
  if (isNullable) return null;
  const isText = kind === "text" || kind === "choice" || kind in DATE_FORMATS;
  return isText || control?.input ? "" : null;
}

function entryOf({ kind, control, choices, value }: Input, isLive: boolean): unknown {
  const files = filesIn(value);
  if (files) return files.map(({ name }) => name);
  const text = isLive && control ? shownText(control) : undefined;
  // The form may hold something that no longer tells what was entered.
  const isOpaque = control?.isOperated && (typeof value === "object" || kind !== "choice");
  const isRead = (control?.converts || isOpaque) && text !== undefined;
  // An input cannot show a default that is a `Date`, though the form submits it.
  const entry = isRead && (text !== "" || !(value instanceof Date)) ? text : value;
  if (entry instanceof Date)
    return kind === "Date" || kind === "any" ? dateText(entry) : inputText(kind, entry);
  if (Number.isNaN(entry)) return null;
  const option = (item: unknown): unknown =>
    choices?.find((choice) => String(choice.value) === String(item))?.value ?? item;
  if (kind === "choice") return option(entry);
  if (kind === "list" && choices) return entry ? [entry].flat().map(option) : [];
  if (kind === "boolean" && control) return Boolean(entry);
  if (kind === "text" && typeof entry === "number") return String(entry);
  const isNumeric = kind === "number" || kind === "integer";
  return isNumeric && typeof entry === "string" && /^-?[\d.]+$/.test(entry) ? Number(entry) : entry;
}

/** The field once this entry is made. */
export function withEntry(input: Input, entry: unknown): Input {
  return {
    ...input,
    entry,
    value: valueFor(input, entry),
    draft: undefined,
    staleChoice: undefined,
  };
}

function valueFor({ kind, control, holdsText, blank }: Input, entry: unknown): unknown {
  if (isEmpty(entry) && kind !== "any") return entry === "" && kind === "text" ? "" : blank;
  if (control?.isOperated && !control.isNative) return undefined;
  if (kind === "Date") return toDate(entry as string);
  // A registered checkbox that has a value holds that value while it is ticked.
  if (entry === true && control?.isNative)
    return control.elements[0]?.getAttribute("value") || true;
  return typeof entry === "number" && kind !== "choice" && holdsText ? String(entry) : entry;
}
