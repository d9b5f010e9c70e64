// What a control holds, as the user reads it.
import { textIn, tidy } from "../controls/labels.js";
import { isRevealed } from "../controls/revealed.js";
import { isSecret } from "../controls/secrets.js";
import { isTicked } from "./roles.js";
import { isReadable, NEVER_SHOWN } from "./sight.js";
import { availableListOf, optionsOfBoth } from "./two-lists.js";
import type { Control } from "./walk.js";

export type Value = string | boolean | string[];

/** MUI, react-select and Select2 draw what is chosen as these. */
const CHIP = ".MuiChip-root,[class*=-multiValue],[class*=-singleValue],.select2-selection__choice";

/** A password stays one while the user has it showing. */
const secrets = new WeakSet<Element>();

export function heldBy({ element, role }: Control): Value {
  if (isTicked(role)) return element.matches(":checked,[aria-checked=true]");
  if (element.localName === "select") {
    const select = element as HTMLSelectElement;
    const isPair = availableListOf(select) !== undefined;
    const chosen = [...optionsIn(select)].flatMap(([name, it]) =>
      (isPair ? select.contains(it) : it.selected) ? name : [],
    );
    return select.multiple ? chosen : (chosen[0] ?? "");
  }
  const chips = role === "combobox" ? [...chipsOf(element).keys()] : [];
  if (chips[0]) return chips;
  const { value, files } = element as HTMLInputElement;
  if (files) return [...files].map(({ name }) => name);
  if (element.matches("input,textarea")) return value;
  if (element.hasAttribute("data-placeholder") && role === "combobox") return "";
  const said = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (said !== null) return said;
  const isEditor = element.isContentEditable && !element.querySelector(NEVER_SHOWN);
  // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
  if (isEditor) return element.innerText.trim();
  return choiceIn(element) || (element.querySelector("input")?.value ?? "");
}

/** An empty MUI select holds a space of no width, and a Select2 one the sign that clears it. */
function choiceIn(element: HTMLElement): string {
  return textIn(element, isReadable)
    .replace(/\u200b|^\s*×/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

export function optionsIn(select: HTMLSelectElement): Map<string, HTMLOptionElement> {
  const available = availableListOf(select);
  const shown = (available ? optionsOfBoth(select, available) : [...select.options]).filter(
    (it) => (it.selected || !it.hidden) && !it.closest(NEVER_SHOWN),
  );
  return byName(shown, ({ label, text }) => tidy(label || text) ?? "");
}

/** A combobox may show its choices inside it, or before its input, which it then keeps empty. */
export function chipsOf(combobox: HTMLElement): Map<string, HTMLElement> {
  let box = combobox;
  if (combobox.localName === "input") {
    while (box.parentElement?.childElementCount === 1) box = box.parentElement;
    box = box.parentElement ?? box;
  }
  const chips = [...box.querySelectorAll<HTMLElement>(CHIP)].filter(
    (it) => (box === combobox || it.parentElement === box) && isReadable(it),
  );
  return byName(chips, choiceIn);
}

/** Namesakes are numbered, so that each can be chosen and read back. */
export function byName<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item> {
  const named = new Map<string, Item>();
  const counts = new Map<string, number>();
  for (const item of items) {
    const name = nameOf(item);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    named.set(count > 1 ? `${name} (${count})` : name, item);
  }
  return named;
}

export function isEmpty(value: Value): boolean {
  return value === false || (value !== true && value.length === 0);
}

export function holdsSecret(control: Control): boolean {
  const { element, role, name } = control;
  if (isTicked(role)) return false;
  const isText = element.localName !== "select";
  // A select holds nothing secret by its name alone: "Pin to".
  const names = isText ? [name, element.id, element.getAttribute("name") ?? ""] : [];
  if (isSecret([element], ...names) || (isText && looksSecret(element as HTMLInputElement)))
    secrets.add(element);
  return secrets.has(element);
}

function looksSecret(input: HTMLInputElement): boolean {
  const isMasked = /disc|circle|square/.test(
    getComputedStyle(input).getPropertyValue("-webkit-text-security"),
  );
  // A one-time code often has a box for each of its digits.
  const isDigit =
    input.maxLength === 1 &&
    input.parentElement?.parentElement?.querySelectorAll("[maxlength='1']")[3];
  return isMasked || isRevealed(input) || Boolean(isDigit) || isCardNumber(String(input.value));
}

/** Card numbers pass Luhn's check. */
function isCardNumber(text: string): boolean {
  if (!/^[2-6](?:[ -]?\d){14,18}$/.test(text.trim())) return false;
  const digits = [...text.replace(/\D/g, "")].reverse().map(Number);
  const weighted = digits.map((digit, at) =>
    at % 2 ? ((2 * digit) % 10) + Math.floor(digit / 5) : digit,
  );
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}
