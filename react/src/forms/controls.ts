// What a field's elements say that it takes, and how a value is entered through them.
import { Children, isValidElement, type ReactNode } from "react";
import { enter } from "../controls/events.js";
import { groupLabelOf, labelOf, tidy } from "../controls/labels.js";
import {
  CHECKBOX,
  type Choice,
  inputTraits,
  isLocked,
  RADIO,
  selectTraits,
  type Traits,
} from "../controls/traits.js";
import type { Shown } from "./elements.js";
import type { Control } from "./fields.js";
import { closest, type Props } from "./react-tree.js";

/** `holdsList` tells a group with one checkbox from a single checkbox. */
export function readControl(
  shown: Shown,
  holdsList: boolean,
): Partial<Traits> & { control: Control } {
  const { elements, isNative } = shown;
  const options = readOptions(shown, holdsList);
  const texts = elements.filter(holdsText);
  const input = !options && texts.length === 1 ? texts[0] : undefined;
  const traits = options ?? (input && inputTraits(input));
  const isGroup =
    elements.filter((it) => isSeen(it) && it.matches(`${RADIO},${CHECKBOX}`)).length > 1;
  const hasOwnDisplay = elements.some((element) => !isSeen(element));
  return {
    ...traits,
    label:
      isGroup || (traits?.kind === "list" && !elements.some(isSelect))
        ? groupLabelOf(elements)
        : (nameOf(elements) ?? tidy(input?.placeholder)),
    isLocked: areLocked(elements),
    control: {
      elements,
      input,
      isNative,
      converts: shown.conversion !== undefined && input !== undefined,
      isOperated:
        traits?.kind === "choice"
          ? !isNative || (hasOwnDisplay && !elements.some(isSelect))
          : !isNative && /^(date|time)/.test(traits?.kind ?? ""),
    },
  };
}

/** A library may keep an input out of sight, for autofill, beside the element that it draws. */
function isSeen(element: HTMLElement): boolean {
  return element.getAttribute("aria-hidden") !== "true";
}

function radiosIn(elements: HTMLElement[]): HTMLElement[] {
  return elements.filter((element) => isSeen(element) && element.matches(RADIO));
}

function isSelect(element: HTMLElement): element is HTMLSelectElement {
  return element.matches("select");
}

function holdsText(element: HTMLElement): element is HTMLInputElement {
  return (
    element.matches("input,textarea") && isSeen(element) && !element.matches(`${RADIO},${CHECKBOX}`)
  );
}

function nameOf(elements: HTMLElement[]): string | undefined {
  const drawn = elements.flatMap((it) => (isSeen(it) ? it : (drawnFor(it) ?? [])));
  // A button beside an input, such as "Show password", does not name the field.
  const named = drawn.filter((it) => !it.matches("button:not([role])"));
  return [...(named.length > 0 ? named : drawn), ...elements.filter((it) => !isSeen(it))]
    .map((it) => labelOf(it))
    .find(Boolean);
}

function drawnFor(element: HTMLElement): HTMLElement | undefined {
  const before = element.previousElementSibling as HTMLElement | null;
  return before?.matches("[role=combobox]") ? before : undefined;
}

function areLocked(elements: HTMLElement[]): boolean {
  const holders = elements.filter((element) => !element.matches("button:not([role])"));
  const asked = holders.length > 0 ? holders : elements;
  return asked.length > 0 && asked.every(isLocked);
}

function readOptions(shown: Shown, holdsList: boolean): Partial<Traits> | undefined {
  const { elements, isNative } = shown;
  // The DOM has every value as text, and an app's own prop has its type.
  const typed = (element: HTMLElement): unknown =>
    (isNative ? undefined : shown.ownerOf(element)?.props.value) ?? element.getAttribute("value");
  const choiceOf = (element: HTMLElement): Choice => ({
    value: typed(element) ?? "on",
    label: labelOf(element) ?? tidy(element.textContent),
    disabled: element.matches(":disabled,[aria-disabled=true]"),
  });

  const [select, another] = elements.filter(isSelect);
  // A control of several parts, such as a country code and a number, has no one list of choices.
  if (another || (select && elements.some(holdsText))) return undefined;
  if (select) return selectTraits(select);
  const radios = radiosIn(elements);
  if (radios.length > 0) {
    const choices = radios.map(choiceOf);
    return areDistinct(choices) ? { kind: "choice", choices } : {};
  }
  const boxes = elements.filter((element) => isSeen(element) && element.matches(CHECKBOX));
  if (boxes.length > 1 || (boxes.length > 0 && holdsList)) {
    const choices = boxes.map(choiceOf);
    const isKnown = areDistinct(choices) && choices.every(({ value }) => value !== "on");
    return isKnown && (isNative || holdsList) ? { kind: "list", choices } : {};
  }
  if (boxes.length > 0) return { kind: "boolean" };

  const autofill = elements.find((element) => !isSeen(element) && drawnFor(element));
  const menu = autofill && closest(shown.ownerOf(autofill), (it) => "value" in it && it.children);
  const choices = menu ? menuChoices(menu.children as ReactNode) : [];
  return choices.length > 0 ? { kind: menu?.multiple ? "list" : "choice", choices } : undefined;
}

function areDistinct(choices: Choice[]): boolean {
  return new Set(choices.map(({ value }) => value)).size === choices.length;
}

/** A closed MUI select has its items only as its children. */
function menuChoices(children: ReactNode): Choice[] {
  return Children.toArray(children).flatMap((item) => {
    if (!isValidElement<Props>(item) || !/string|number|boolean/.test(typeof item.props.value))
      return [];
    const { value, disabled } = item.props;
    return { value, label: tidy(wordsIn(item)), disabled: Boolean(disabled) };
  });
}

function wordsIn(node: ReactNode): string {
  if (isValidElement<Props>(node))
    return wordsIn((node.props.primary ?? node.props.children) as ReactNode);
  if (Array.isArray(node)) return node.map(wordsIn).join("");
  return typeof node === "string" || typeof node === "number" ? String(node) : "";
}

/** The option or the text that an operated control shows. */
export function shownText({ elements, input }: Control): string | undefined {
  const radios = radiosIn(elements);
  if (radios.length > 0) {
    const checked = radios.find((radio) => radio.matches(":checked,[aria-checked=true]"));
    return checked?.getAttribute("value") ?? "";
  }
  const holder = input ?? holderOf(elements);
  // Code can set the value of MUI's unseen input, but only a render sets its attribute and its display.
  const isBehindDisplay = holder && !isSelect(holder) && !isSeen(holder);
  return (isBehindDisplay ? holder.getAttribute("value") : undefined) ?? holder?.value;
}

/** A select that has no option for "nothing" falls back on its first, which nobody chose. */
export function mayShowFallback({ elements }: Control): boolean {
  const select = elements.find(isSelect);
  if (select?.selectedIndex !== 0) return false;
  return isSeen(select) || Boolean(drawnFor(select)?.matches("[data-placeholder]"));
}

/** What the user has begun to enter. `hasNoValue` tells that the control's text has not become one. */
export function draftIn({ elements }: Control, hasNoValue: boolean): string | undefined {
  const inputs = elements
    .filter(holdsText)
    .filter(({ type }) => !/hidden|file|range|color/.test(type));
  // A browser does not give out the text of half a date or half a number.
  if (inputs.some(({ validity }) => validity.badInput)) return "…";
  // An empty input may still show its mask, or a zero.
  const typed = inputs.filter((it) => hasNoValue && !it.readOnly && /[\p{L}1-9]/u.test(it.value));
  return typed.map(({ value }) => value).join(" ") || undefined;
}

/** Enters a value as the user or the browser's autofill would, so the app's own handler takes it. */
export function operate({ elements, input }: Control, text: string): void {
  const radios = radiosIn(elements);
  radios.find((radio) => radio.getAttribute("value") === text)?.click();
  const holder = radios.length === 0 ? (input ?? holderOf(elements)) : undefined;
  if (holder) enter(holder, text);
}

function holderOf(elements: HTMLElement[]): HTMLInputElement | HTMLSelectElement | undefined {
  return (
    elements.find(isSelect) ?? elements.find((it): it is HTMLInputElement => it.matches("input"))
  );
}
