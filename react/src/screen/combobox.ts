// Chooses in a select that a library draws. Its options exist only while it is open, often in a portal.
import { findChoice, listChoices } from "../controls/choices.js";
import { Refusal } from "../controls/entries.js";
import { click, enter, pressKey } from "../controls/events.js";
import { isLocked, type Traits } from "../controls/traits.js";
import { activeElement, isInChat } from "../core/dom.js";
import { pause } from "../navigation/settle.js";
import { type Control, readPage } from "./walk.js";

/** A search often waits for a pause in the typing before it asks the server. */
const SEARCH_MS = 600;
const OPEN_MS = 1500;

/** Does an act, and resolves once the page has answered it. */
export type Settle = (act: () => unknown) => Promise<void>;

/** Resolves with the name of the option that it chose, or with the text if it only typed that. */
export async function choose(control: Control, text: string, settle: Settle): Promise<string> {
  const { element, name } = control;
  const isOpen = () => element.getAttribute("aria-expanded") === "true";
  const others = new Set(isOpen() ? [] : optionsOnPage().map((it) => it.element));
  const options = () => optionsOnPage().filter((it) => !others.has(it.element));
  const match = (among: Control[]) => findChoice(traitsOf(among), text, name)?.value;
  const find = (among = options()) => among.find((it) => it.name === match(among));
  const isInput = element.matches("input,textarea");

  if (!isOpen()) await settle(() => click(element));
  if (!isInput) await until(() => options()[0] ?? searchBoxOf(element), OPEN_MS);
  const listed = options();
  const box = isInput ? (element as HTMLInputElement) : searchBoxOf(element);
  if (box && !find(listed)) {
    await settle(() => enter(box, text));
    if (text) await settle(() => until(find, SEARCH_MS));
  }

  const option = find();
  const offered = options()[0] ? options() : listed;
  if (option) await settle(() => click(option.element));
  // A list of several choices stays open.
  if (isOpen())
    await settle(() =>
      pressKey(option?.element ?? box ?? offered[0]?.element ?? element, "Escape", 27),
    );
  if (option) return option.name;
  if (isInput) return text;
  throw new Refusal(
    name,
    offered[0]
      ? `Expected one of: ${listChoices(traitsOf(offered), text)}.`
      : "It showed no such option.",
  );
}

function optionsOnPage(): Control[] {
  return readPage().controls.filter(({ role, isOutOfReach }) => role === "option" && !isOutOfReach);
}

function traitsOf(options: Control[]): Traits {
  const choices = options.map(({ name, element }) => ({
    value: name,
    label: name,
    disabled: isLocked(element),
  }));
  return { kind: "choice", choices };
}

function searchBoxOf(combobox: HTMLElement): HTMLInputElement | undefined {
  const active = activeElement();
  const isBox = active?.matches(
    "input:is([role=combobox],[role=searchbox],[type=search],[aria-autocomplete])",
  );
  return isBox && !isInChat(active)
    ? (active as HTMLInputElement)
    : (combobox.querySelector("input") ?? undefined);
}

async function until(isOver: () => unknown, longestMs: number): Promise<void> {
  for (const end = performance.now() + longestMs; !isOver() && performance.now() < end; )
    await pause(50);
}
