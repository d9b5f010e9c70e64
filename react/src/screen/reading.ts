// One reading of the page, and the controls that the model's numbers stand for in it.
import { MASK } from "../values/secrets.js";
import { Identities } from "./identity.js";
import { Numbers } from "./numbers.js";
import { quoted, Writer } from "./text.js";
import { heldBy, holdsSecret, isEmpty, type Value } from "./values.js";
import { type Control, type Page, readPage } from "./walk.js";

const LONGEST_ROW = 400;

export class Reading {
  readonly page: Page = readPage();
  readonly identities = new Identities(this.page);
  readonly writer = new Writer(this.page);
  #numbers: Numbers | undefined;

  /** Nothing, unless the control that had this number is there as it was shown. */
  control(ref: number): Control | undefined {
    this.#numbers ??= new Numbers();
    const key = this.#numbers.keyOf(ref);
    return key ? this.withKey(key) : undefined;
  }

  /** How the screen names a control, with the number that the model has for it, if any. */
  mention(control: Control): string {
    this.#numbers ??= new Numbers();
    const number = this.#numbers.numberOf(this.identities.keyOf(control));
    return `${number ? `[${number}] ` : ""}${quoted(control.name)}`;
  }

  withKey(key: string): Control | undefined {
    return this.page.controls.find((it) => !it.isOutOfReach && this.identities.keyOf(it) === key);
  }

  rowText(control: Control): string | undefined {
    return this.identities.rowOf(control).join(" · ").slice(0, LONGEST_ROW) || undefined;
  }

  /** Names that differ for each of these fields, as a question or a card lists them. */
  labelsOf(fields: Control[]): string[] {
    const counts = new Map<string, number>();
    for (const { name } of this.page.controls) counts.set(name, (counts.get(name) ?? 0) + 1);
    const taken = new Set<string>();
    return fields.map((field, at) => {
      const row =
        (counts.get(field.name) as number) > 1 &&
        this.identities.rowOf(field).slice(0, 2).join(" · ");
      let label = row && row !== field.name ? `${field.name} (${row})` : field.name;
      if (taken.has(label)) label += ` ${at + 1}`;
      taken.add(label);
      return label;
    });
  }

  /** The page's alerts and notices. */
  messages(): string[] {
    return this.page.lines.flatMap((line) => (line.isMessage && this.writer.textOf(line)) || []);
  }
}

/** A value as a question or a card may show it. */
export function shownValue(control: Control, value: Value = heldBy(control)): Value {
  return !isEmpty(value) && holdsSecret(control) ? MASK : value;
}
