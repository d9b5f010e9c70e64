// One way to read and to set each kind of field, as its user would.
import { Refusal, type Target, toEntry } from "../controls/entries.js";
import { announceChange, announceFocus, click, typeIn } from "../controls/events.js";
import { labelOf, textIn, tidy } from "../controls/labels.js";
import { inputTraits } from "../controls/traits.js";
import { isSearchBox } from "../controls/typing.js";
import { activeElement, closest, contains } from "../core/dom.js";
import { pause } from "../navigation/settle.js";
import { toWords } from "../values/words.js";
import { Combobox, SEARCH_MS, type Settle } from "./combobox.js";
import { findOption, noSuchOption, traitsOf } from "./options.js";
import type { Reading } from "./reading.js";
import { isField, isTicked } from "./roles.js";
import { isReadable } from "./sight.js";
import { availableListOf, moveOptions } from "./two-lists.js";
import { byName, heldBy, optionsIn, type Value } from "./values.js";
import type { Control } from "./walk.js";

const GROUP = "[role=radiogroup],fieldset";

export interface Field {
  /** What the user calls it, if that is not its control's name. */
  name?: string;
  read(): Value;
  /** What it would show for a value of the model's. It throws a `Refusal` if it cannot take that. */
  plan(given: unknown): Value;
  /** Takes what `plan` or `read` gave. It may resolve with what it found that to mean. */
  write(value: Value, settle: Settle): Promise<unknown>;
}

export function fieldOf(control: Control, reading: Reading): Field {
  const { element, role, name } = control;
  const read = () => heldBy(control);
  const entryFor = (target: Partial<Target>, given: unknown) =>
    toEntry({ kind: "text", entry: undefined, blank: "", ...target }, given, name);

  if (role === "radio") return radioGroup(control, reading);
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
    return {
      read,
      plan: (given) => (Array.isArray(given) ? given.map(text) : text(given)),
      write: (value, settle) => new Combobox(control, settle).choose(value as string | string[]),
    };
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
      settle(() =>
        visit(input, async () => {
          typeIn(input, String(value));
          if (isSearchBox(input) || input.matches("[hx-trigger*=delay]")) await pause(SEARCH_MS);
        }),
      ),
  };
}

/** Many apps check or save a field only when it is left. */
async function visit(field: HTMLElement, act: () => unknown): Promise<void> {
  announceFocus(field, true);
  await act();
  // The app's handler for leaving the field may read the value from its next render.
  await pause(0);
  announceFocus(field, false);
}

function select(control: Control): Field {
  const element = control.element as HTMLSelectElement;
  const options = optionsIn(element);
  const read = () => heldBy(control);
  return {
    read,
    plan(given) {
      const isBlank = given === "" || given === null;
      if (element.multiple) {
        const list: Target = { ...traitsOf(options), kind: "list", entry: read(), blank: [] };
        const names = toEntry(list, isBlank ? [] : given, control.name) as string[];
        return [...options.keys()].filter((name) => names.includes(name));
      }
      const name = isBlank
        ? [...options].find(([, { value }]) => value === "")?.[0]
        : findOption(options, given, control.name);
      if (name === undefined) throw noSuchOption(options, given);
      return name;
    },
    write: (value, settle) =>
      settle(() =>
        visit(element, () => {
          const names = [value].flat();
          const available = availableListOf(element);
          if (available) {
            const values = names.flatMap((name) => options.get(String(name))?.value ?? []);
            return moveOptions(element, available, values);
          }
          if (!element.multiple && !options.has(value as string)) return;
          for (const [name, option] of options)
            if (element.multiple || names.includes(name)) option.selected = names.includes(name);
          announceChange(element);
        }),
      ),
  };
}

/** Any of a group's numbers stands for the group. Its value is the name of the button that is on. */
function radioGroup(control: Control, reading: Reading): Field {
  const { controls } = reading.page;
  const input = control.element as HTMLInputElement;
  const group = closest(input, GROUP) as HTMLElement | undefined;
  const members = controls.filter(({ element, role }) => {
    const other = element as HTMLInputElement;
    if (role !== "radio") return false;
    return input.name
      ? other.name === input.name && other.form === input.form
      : closest(other, GROUP) === group;
  });
  // In a table, each may be called "Select".
  const isAlike = new Set(members.map(({ name }) => name)).size < members.length;
  const labels = isAlike ? reading.labelsOf(members) : [];
  const radios = byName(members, (it) => labels[members.indexOf(it)] ?? it.name);
  const nameOf = (test: (it: Control) => unknown) => [...radios].find(([, it]) => test(it))?.[0];
  const read = () => nameOf(heldBy) ?? "";
  const own = nameOf(({ element }) => element === input) as string;
  const options = new Map(
    [...radios].flatMap(([name, it]) => (it.isOutOfReach ? [] : [[name, it.element] as const])),
  );
  const holdsOthers = controls.some(
    (it) => isField(it) && !members.includes(it) && contains(group, it.element),
  );
  const legend =
    group &&
    !holdsOthers &&
    (labelOf(group, { isReadable }) ?? tidy(textIn(group.querySelector("legend"), isReadable)));
  return {
    name: legend || (input.name && toWords(input.name)) || undefined,
    read,
    plan(given) {
      const named = typeof given === "boolean" ? undefined : findOption(options, given, "");
      if (named !== undefined) return named;
      if (/^(true|on)$/i.test(String(given))) return own;
      // One goes off only when another goes on, which the same call may yet do.
      if (/^(false|off)$/i.test(String(given))) return read() === own ? "" : read();
      throw noSuchOption(options, given);
    },
    write: (value, settle) =>
      settle(() => {
        const radio = options.get(value as string);
        if (radio) click(radio);
      }),
  };
}

/** Editors keep a model of their own, which follows only the browser's editing. */
function replaceContent(element: HTMLElement, text: string): void {
  const page = element.ownerDocument;
  const before = activeElement();
  element.focus({ preventScroll: true });
  if (element.matches(":focus") || page.activeElement === element) {
    page.getSelection()?.selectAllChildren(element);
    page.execCommand(text ? "insertText" : "delete", false, text);
    element.blur();
    before?.focus({ preventScroll: true });
  } else {
    // Behind a chat that fills a phone's screen it cannot take the focus, and so cannot be edited.
    // biome-ignore lint/performance/useDomNodeTextContent: this keeps the line breaks
    element.innerText = text;
    announceChange(element);
  }
}
