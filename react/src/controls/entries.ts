// Maps what the model gives for a field to an entry that its control can hold, or refuses it.
import type { ProblemCode } from "../core/shown.js";
import { enabledChoices, findChoice, listChoices } from "./choices.js";
import { DATE_FORMATS, parseDate } from "./dates.js";
import type { Kind, Traits } from "./traits.js";

/** What is known of the field that a value is for. */
export interface Target extends Traits {
  /** What it holds now. */
  entry: unknown;
  /** What it holds when it is empty. */
  blank: unknown;
  holdsText?: boolean;
  control?: {
    input?: HTMLInputElement | HTMLTextAreaElement;
    isNative?: boolean;
    isOperated: boolean;
  };
}

export class Refusal extends Error {
  constructor(
    readonly path: string,
    message: string,
    readonly code: ProblemCode = "fieldRefused",
  ) {
    super(message);
  }
}

export function toEntry(input: Target, given: unknown, path: string): unknown {
  const refuse = (message: string): never => {
    throw new Refusal(path, message);
  };
  const choose = (item: unknown): unknown => {
    const found = findChoice(input, item, path.replaceAll(".", " "));
    if (found) return found.value;
    if (enabledChoices(input).length === 0) refuse("This field has no choices yet.");
    return refuse(`Expected one of: ${listChoices(input, item)}.`);
  };

  if (input.kind === "any") return given;
  if (input.kind === "list") {
    const isOneChoice = input.choices && given !== null && findChoice(input, given, "");
    const items = Array.isArray(given) ? given : isOneChoice ? [given] : refuse("Expected a list.");
    if (!input.choices) return items.map((item) => toScalar(input.itemKind ?? "any", item, refuse));
    // The user cannot untick a disabled box either.
    const held = input.choices.filter(
      (it) => it.disabled && [input.entry].flat().includes(it.value),
    );
    const kept = held.map(({ value }) => value);
    return [...new Set([...kept, ...items.map((it) => (kept.includes(it) ? it : choose(it)))])];
  }
  if (given === null || (given === "" && input.kind !== "text")) return input.blank;
  if (input.kind === "choice") return choose(given);
  const entry = toScalar(input.kind, given, refuse);
  const element = input.control?.input;
  return element && entry !== "" ? fitted(element, input, entry as string | number, refuse) : entry;
}

type Refuse = (message: string) => never;

function toScalar(kind: Kind, given: unknown, refuse: Refuse): unknown {
  const text = /string|number|boolean/.test(typeof given) ? String(given).trim() : "";
  const format = DATE_FORMATS[kind];
  if (format) return parseDate(kind, text) ?? refuse(`Expected a real date or time, as ${format}.`);
  if (kind === "text") {
    return /string|number/.test(typeof given) ? String(given) : refuse("Expected text.");
  }
  if (kind === "boolean") {
    if (/^(true|yes|on|1)$/i.test(text)) return true;
    return /^(false|no|off|0)$/i.test(text)
      ? false
      : refuse("Expected true or false, without quotes.");
  }
  if (kind !== "number" && kind !== "integer") return given;
  // "1,500" is another number in another country.
  if (typeof given !== "number" && !/^-?\d+(\.\d+)?$/.test(text)) refuse("Expected a number.");
  const number = Number(text);
  return kind === "integer" && !Number.isInteger(number)
    ? refuse("Expected a whole number.")
    : number;
}

/** A browser silently cuts, rounds or drops what an input cannot hold, and the form would not know. */
function fitted(
  element: HTMLInputElement | HTMLTextAreaElement,
  { format, control, holdsText }: Target,
  entry: string | number,
  refuse: Refuse,
): unknown {
  if (typeof entry === "boolean") return entry;
  const probe = element.cloneNode() as HTMLInputElement;
  const text = probe.matches("textarea") ? String(entry) : String(entry).replace(/\r?\n/g, " ");
  // A controlled input may show something other than the form's value, such as dollars for cents.
  if (!(control?.isNative || control?.isOperated || holdsText || element.name)) return entry;
  if (probe.maxLength > 0 && text.length > probe.maxLength) {
    refuse(`Expected at most ${probe.maxLength} characters.`);
  }
  probe.value = text;
  const isKept =
    probe.value.trim().toLowerCase() === text.replaceAll("\r\n", "\n").trim().toLowerCase();
  const { rangeUnderflow, rangeOverflow } = probe.validity;
  if (rangeUnderflow || rangeOverflow || (!isKept && probe.type === "range")) {
    const { min, max, step } = probe;
    const limits = [
      min && `at least ${min}`,
      max && `at most ${max}`,
      step && `in steps of ${step}`,
    ];
    refuse(`Expected a value that is ${limits.filter(Boolean).join(", ") || "from 0 to 100"}.`);
  }
  if (!isKept) refuse(`Expected the format ${format ?? probe.type}.`);
  return typeof entry === "number" ? entry : probe.value;
}
