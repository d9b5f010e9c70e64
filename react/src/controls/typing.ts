// Which fields hold the user's own typing. React keeps `defaultValue` up to date, so only a listener can tell.
import { isInChat, targetOf } from "../core/dom.js";
import { isVisible } from "../core/visibility.js";
import { labelOf } from "./labels.js";

const NOT_TYPED = ["checkbox", "radio", "range", "color", "file", "hidden", "submit", "button"];
const TEXT = `textarea,[contenteditable],input:not(${NOT_TYPED.map((type) => `[type=${type}]`)})`;
const SEARCH = "[type=search],[role=searchbox],search *,[role=search] *";

/** It starts with what was typed before this code loaded. */
const typed = new Set(fieldsIn(document).filter(differsFromDefault));
const written = new WeakMap<Element, string>();

addEventListener("input", onInput, { capture: true, passive: true });

function onInput(event: Event): void {
  const field = targetOf(event) as HTMLElement | null;
  if (!event.isTrusted || !field?.matches(TEXT) || isInChat(field)) return;
  for (const other of typed) if (!other.isConnected) typed.delete(other);
  typed.add(field);
}

export function holdsTyping(field: HTMLElement): boolean {
  if (!field.matches(TEXT)) return false;
  // A browser does not give out the text of half a date or half a number.
  if ((field as HTMLInputElement).validity?.badInput) return true;
  const text = textOf(field);
  if (text.trim() === "" || text === written.get(field)) return false;
  // A frame's events do not reach this window.
  return field.ownerDocument === document ? typed.has(field) : differsFromDefault(field);
}

/** Notes that the field's text is the model's. */
export function noteAsWritten(field: HTMLElement): void {
  written.set(field, textOf(field));
}

/** The fields whose typing would be lost with the page. */
export function unsavedTyping(): HTMLElement[] {
  const frames = [...document.querySelectorAll("iframe")].flatMap((it) => it.contentDocument ?? []);
  return [...typed, ...frames.flatMap(fieldsIn)].filter(
    (field) => field.isConnected && holdsTyping(field) && !isSearchBox(field),
  );
}

/** What a question calls those fields. */
export function namesOf(fields: HTMLElement[]): string[] {
  return fields.map(
    (field) =>
      labelOf(field) ?? field.getAttribute("placeholder") ?? field.getAttribute("name") ?? "…",
  );
}

export function isSearchBox(field: HTMLElement): boolean {
  const words = ["aria-label", "placeholder", "name"].map((name) => field.getAttribute(name));
  return field.matches(SEARCH) || words.some((text) => /^(search|filter)\b/i.test(text ?? ""));
}

function fieldsIn(page: Document): HTMLElement[] {
  return [...page.querySelectorAll<HTMLElement>(TEXT)];
}

function differsFromDefault(field: HTMLElement): boolean {
  const { value, defaultValue, readOnly } = field as HTMLInputElement;
  return (
    value !== defaultValue && !readOnly && mayBeTyped(field) && isVisible(field) && !isInChat(field)
  );
}

/** Vue and Svelte set a value and leave its default. After Back or a reload, so does the browser with typing. */
function mayBeTyped(field: HTMLElement): boolean {
  if (!globalThis.CSS?.supports?.("selector(:user-valid)")) return true;
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return (
    load?.type !== "navigate" ||
    field === field.ownerDocument.activeElement ||
    field.matches(":user-valid,:user-invalid")
  );
}

function textOf(field: HTMLElement): string {
  return (field as HTMLInputElement).value ?? field.textContent ?? "";
}
