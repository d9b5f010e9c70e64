// One way to read and to set each kind of field, as its user would.
import { Refusal, type Target, toEntry } from "../controls/entries.js";
import { announceChange, announceFocus, click, enter } from "../controls/events.js";
import { labelOf, textIn, tidy } from "../controls/labels.js";
import { inputTraits, isLocked, selectTraits } from "../controls/traits.js";
import { activeElement, closest } from "../core/dom.js";
import { choose, type Settle } from "./combobox.js";
import { isTicked } from "./roles.js";
import { isReadable } from "./sight.js";
import { heldBy, type Value } from "./values.js";
import type { Control, Page } from "./walk.js";

export interface Field {
  /** What the user calls it, if that is not its control's name. */
  name?: string;
  read(): Value;
  /** What it would show for a value of the model's. It throws a `Refusal` if it cannot take that. */
  plan(given: unknown): Value;
  /** Takes what `plan` or `read` gave. It may resolve with what it found that to mean. */
  write(value: Value, settle: Settle): Promise<unknown>;
}

export function fieldOf(control: Control, page: Page): Field {
  const { element, role, name } = control;
  const read = () => heldBy(control);
  const entryFor = (target: Partial<Target>, given: unknown) =>
    toEntry({ kind: "text", entry: undefined, blank: "", ...target }, given, name);

  if (role === "radio") return radioGroup(control, page);
  if (isTicked(role)) {
    return {
      read,
      plan: (given) => entryFor({ kind: "boolean", blank: false }, given) as boolean,
      write: (_, settle) => settle(() => click(element)),
    };
  }
  if (element.localName === "select") return select(control);
  const text = (given: unknown) => String(entryFor({}, given));
  if (role === "combobox" && !element.hasAttribute("list")) {
    const write: Field["write"] = async (value, settle) => {
      announceFocus(element, true);
      try {
        return await choose(control, String(value), settle);
      } finally {
        await settle(() => announceFocus(element, false));
      }
    };
    return { read, plan: text, write };
  }
  if (element.isContentEditable)
    return {
      read,
      plan: text,
      write: (value, settle) => settle(() => replaceContent(element, String(value))),
    };
  if (!element.matches("input,textarea"))
    throw new Refusal(name, "It cannot be filled in.", "fieldNotTaken");
  if (role === "file") throw new Refusal(name, "Only the user can choose a file.", "fieldFile");

  const input = element as HTMLInputElement;
  const { kind = "text", ...traits } = inputTraits(input);
  return {
    read,
    plan: (given) =>
      String(entryFor({ ...traits, kind, control: { input, isOperated: true } }, given)),
    write: (value, settle) =>
      settle(async () => {
        announceFocus(input, true);
        enter(input, String(value));
        // htmx's and jQuery's searches listen for keys.
        input.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true }));
        // The app's handler for leaving the field may read the value from its next render.
        await new Promise((resolve) => setTimeout(resolve));
        announceFocus(input, false);
      }),
  };
}

function select(control: Control): Field {
  const element = control.element as HTMLSelectElement;
  const traits = selectTraits(element);
  const labelOfValue = (value: unknown) =>
    traits.choices?.find((it) => it.value === value)?.label ?? "";
  return {
    read: () => heldBy(control),
    plan(given) {
      const entry = [...element.selectedOptions].map(({ value }) => value);
      const chosen = toEntry({ ...traits, entry, blank: "" }, given, control.name);
      return Array.isArray(chosen) ? chosen.map(labelOfValue) : labelOfValue(chosen);
    },
    write: (value, settle) =>
      settle(() => {
        const isWanted = ({ label }: HTMLOptionElement) =>
          [value].flat().includes(tidy(label) ?? "");
        const options = [...element.options];
        if (!element.multiple) return enter(element, options.find(isWanted)?.value ?? "");
        for (const option of options) option.selected = isWanted(option);
        announceChange(element);
      }),
  };
}

/** Any of a group's numbers stands for the group. Its value is the name of the button that is on. */
function radioGroup(control: Control, { controls }: Page): Field {
  const input = control.element as HTMLInputElement;
  const group = closest(input, "[role=radiogroup],fieldset") as HTMLElement | undefined;
  const isMember = ({ element, role }: Control) => {
    const other = element as HTMLInputElement;
    if (role !== "radio") return false;
    return input.name
      ? other.name === input.name && other.form === input.form
      : closest(other, "[role=radiogroup],fieldset") === group;
  };
  const radios = controls.filter(isMember);
  const choices = radios.map(({ name, element, isOutOfReach }) => ({
    value: name,
    label: name,
    disabled: isOutOfReach || isLocked(element),
  }));
  return {
    name:
      group &&
      (labelOf(group, { isReadable }) ?? tidy(textIn(group.querySelector("legend"), isReadable))),
    read: () => radios.find(heldBy)?.name ?? "",
    plan(given) {
      const isOwn =
        given === true ||
        (/^(true|on)$/i.test(String(given)) &&
          !choices.some(({ label }) => /^(true|on)$/i.test(label)));
      return toEntry(
        { kind: "choice", choices, entry: "", blank: "" },
        isOwn ? control.name : given,
        "",
      ) as string;
    },
    write: (value, settle) =>
      settle(() => {
        const radio = [control, ...radios].find(({ name }) => name === value);
        if (radio) click(radio.element);
      }),
  };
}

/** Editors keep a model of their own, which follows only the browser's editing. */
function replaceContent(element: HTMLElement, text: string): void {
  const before = activeElement();
  element.focus({ preventScroll: true });
  element.ownerDocument.getSelection()?.selectAllChildren(element);
  element.ownerDocument.execCommand(text ? "insertText" : "delete", false, text);
  before?.focus({ preventScroll: true });
}
