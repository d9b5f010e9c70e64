// What a control takes, as its element says.
import { tidy } from "./labels.js";

export interface Choice {
  value: unknown;
  label?: string;
  disabled?: boolean;
}

/** What a field takes. `datetime` is ISO 8601 text, and `Date` is the object. */
export type Kind =
  | ("text" | "number" | "integer" | "boolean" | "choice" | "list" | "file" | "any")
  | ("date" | "time" | "datetime-local" | "datetime" | "Date");

export interface Traits {
  kind: Kind;
  label?: string;
  description?: string;
  /** Of text, such as `email`. */
  format?: string;
  /** Of a `choice`, or of a `list`'s items. */
  choices?: Choice[];
  /** Of a `list`'s items. */
  itemKind?: Kind;
  min?: number | string;
  max?: number | string;
  maxLength?: number;
  isLocked?: boolean;
  isSecret?: boolean;
}

export const RADIO = "[type=radio],[role=radio]";
export const CHECKBOX = "[type=checkbox],[role=checkbox],[role=switch]";
const KINDS: Record<string, Kind> = {
  number: "number",
  range: "number",
  date: "date",
  time: "time",
  "datetime-local": "datetime-local",
  file: "file",
};
const FORMATS: Record<string, string> = {
  email: "email",
  url: "URL",
  tel: "phone number",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};

export function inputTraits(input: HTMLInputElement): Partial<Traits> {
  const kind = KINDS[input.type];
  const limit = (text: string | undefined): number | string | undefined =>
    text && kind ? (kind === "number" ? Number(text) : text) : undefined;
  return {
    kind,
    format: FORMATS[input.type],
    min: limit(input.min),
    max: limit(input.max),
    maxLength: !kind && input.maxLength > 0 ? input.maxLength : undefined,
  };
}

export function selectTraits(select: HTMLSelectElement): Traits {
  const choices = [...select.querySelectorAll("option")].map((option) => ({
    value: option.value,
    label: tidy(option.label || option.text),
    disabled: option.disabled || option.parentElement?.matches("optgroup[disabled]"),
  }));
  return { kind: select.multiple ? "list" : "choice", choices };
}

export function isLocked(element: Element): boolean {
  return (
    element.matches(":disabled,[aria-disabled=true],[aria-readonly=true],fieldset:disabled div") ||
    // A picker's text is read-only while its popup is not.
    element.matches("[readonly]:not([aria-haspopup],[role=combobox])")
  );
}
