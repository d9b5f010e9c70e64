// Chooses in a select that a library draws. Its options exist only while it is open, often in a portal.
import { words } from "../controls/choices.js";
import type { Refusal } from "../controls/entries.js";
import { announceFocus, click, pressKey, typeIn } from "../controls/events.js";
import { activeElement, closest, contains } from "../core/dom.js";
import { pause } from "../navigation/settle.js";
import { findOption, noSuchOption, type Options } from "./options.js";
import { byName, chipsOf, heldBy } from "./values.js";
import { type Control, readPage } from "./walk.js";

/** A search often waits for a pause in the typing before it asks the server. */
export const SEARCH_MS = 600;
const OPEN_MS = 1500;
const SEARCH_BOX = "input:is([role=combobox],[role=searchbox],[type=search],[aria-autocomplete])";
const OF_AN_OPEN_LIST =
  "[role=option],[aria-autocomplete][aria-controls]:not([aria-expanded=false])";
const REMOVER = "button,[role=button],.MuiChip-deleteIcon,[class*=remove]";

/** Does an act, and resolves once the page has answered it. */
export type Settle = (act: () => unknown) => Promise<void>;

export class Combobox {
  readonly #control: Control;
  readonly #element: HTMLElement;
  readonly #settle: Settle;
  /** The options of the page's other lists, and its other search boxes. */
  readonly #others: Set<HTMLElement>;

  constructor(control: Control, settle: Settle) {
    this.#control = control;
    this.#element = control.element;
    this.#settle = settle;
    const isOwn = (it: HTMLElement) => this.#isOpen && it.matches(OF_AN_OPEN_LIST);
    this.#others = new Set(inReach().flatMap(({ element }) => (isOwn(element) ? [] : element)));
  }

  /** Leaves these chosen, and no others. Resolves with the names that it found them under. */
  async choose(value: string | string[]): Promise<string | string[]> {
    const focused = activeElement();
    announceFocus(this.#element, true);
    let names: string[];
    let refusal: Refusal | undefined;
    try {
      [names, refusal] = await this.#chooseAll(value);
    } finally {
      await this.#leave(focused);
    }
    // Some take any text, which shows only once they have been left.
    if (refusal && heldBy(this.#control) !== value) throw refusal;
    return Array.isArray(value) || names.length > 1 ? names : (names[0] ?? value);
  }

  async #chooseAll(value: string | string[]): Promise<[string[], Refusal?]> {
    await this.#open();
    const listed = this.#options();
    const isList = [...listed.values()].some(isOneOfSeveral);
    // Such a list shows its choices as one text.
    const isJoined = isList && !this.#box && !findOption(listed, value, this.#control.name);
    const texts = typeof value === "string" && isJoined ? value.split(", ") : [value].flat();
    const names: string[] = [];
    for (const text of texts) {
      if (chipsOf(this.#element).has(text)) names.push(text);
      else if (text) {
        const name = await this.#find(text);
        const options = this.#options();
        const option = name && options.get(name);
        if (!option) return [names, noSuchOption(options.size > 0 ? options : listed, text)];
        if (!(isOneOfSeveral(option) && isChosen(option))) await this.#settle(() => click(option));
        names.push(name);
      }
    }
    await this.#keepOnly(names);
    return [names];
  }

  /** A list may hold only the first of many options, so a likeness counts only after a search. */
  async #find(text: string): Promise<string | undefined> {
    await this.#open();
    const isListed = () => [...this.#options().keys()].some((it) => words(it) === words(text));
    const box = this.#box;
    if (box && !isListed()) {
      await this.#settle(async () => {
        typeIn(box, text);
        await pause();
        await until(isListed, SEARCH_MS);
      });
    }
    return findOption(this.#options(), text, this.#control.name);
  }

  async #keepOnly(names: string[]): Promise<void> {
    // A render may give a chip's element to the next one, so the last goes first.
    for (const [name, chip] of [...chipsOf(this.#element)].reverse()) {
      const remover = !names.includes(name) && chip.querySelector(REMOVER);
      if (remover) await this.#settle(() => click(remover));
    }
    for (const [name, option] of this.#options()) {
      const isUnwanted = isOneOfSeveral(option) && isChosen(option) && !names.includes(name);
      const isNone = !names[0] && option.dataset.value === "";
      if (isUnwanted || isNone) await this.#settle(() => click(option));
    }
    if (names[0]) return;
    const [box, clearer] = [this.#box, this.#element.querySelector(".select2-selection__clear")];
    if (clearer) await this.#settle(() => click(clearer));
    else if (box?.value) await this.#settle(() => typeIn(box, ""));
  }

  async #open(): Promise<void> {
    if (this.#isOpen || this.#options().size > 0) return;
    await this.#settle(() => click(this.#element));
    await until(() => this.#box ?? this.#options().size, OPEN_MS);
  }

  async #leave(focused: HTMLElement | null): Promise<void> {
    const element = this.#element;
    const [option] = this.#options().values();
    if (this.#isOpen)
      await this.#settle(() => pressKey(this.#box ?? option ?? element, "Escape", 27));
    await this.#settle(() => {
      // The user's next keys are meant for where they were.
      if (contains(element, activeElement())) focused?.focus({ preventScroll: true });
      announceFocus(element, false);
    });
  }

  get #isOpen(): boolean {
    return this.#element.getAttribute("aria-expanded") === "true";
  }

  /** Where a search is typed: in it, or in the popup that it opens. */
  get #box(): HTMLInputElement | undefined {
    const element = this.#element;
    const own = element.matches("input,textarea") ? element : element.querySelector("input");
    const box = own ?? this.#opened().find((it) => it.element.matches(SEARCH_BOX))?.element;
    return box as HTMLInputElement | undefined;
  }

  #opened(): Control[] {
    return inReach().filter(({ element }) => !this.#others.has(element));
  }

  #options(): Options {
    const own = this.#opened().filter(({ role }) => role === "option");
    return new Map([...byName(own, (it) => it.name)].map(([name, it]) => [name, it.element]));
  }
}

function inReach(): Control[] {
  return readPage().controls.filter(({ isOutOfReach }) => !isOutOfReach);
}

function isOneOfSeveral(option: HTMLElement): boolean {
  return closest(option, "[aria-multiselectable=true]") !== undefined;
}

function isChosen(option: HTMLElement): boolean {
  return option.matches("[aria-selected=true],[aria-checked=true]");
}

async function until(isOver: () => unknown, longestMs: number): Promise<void> {
  for (const end = performance.now() + longestMs; !isOver() && performance.now() < end; )
    await pause(50);
}
