// Fills in several fields, one after the other, and reports what each really holds at the end.
import { words } from "../controls/choices.js";
import { Refusal } from "../controls/entries.js";
import { HIDDEN } from "../controls/secrets.js";
import { isLocked } from "../controls/traits.js";
import { holdsTyping, noteAsWritten } from "../controls/typing.js";
import { isSameJson } from "../core/json-text.js";
import type { Report } from "../core/offer.js";
import type { ShownProblem } from "../core/shown.js";
import { type Aftermath, settleAfter } from "../navigation/settle.js";
import { formOf, savesAtOnce, submits } from "./effects.js";
import { type Field, fieldOf } from "./fields.js";
import { outline } from "./outline.js";
import { Reading, shownValue } from "./reading.js";
import { REASONS, reportOf } from "./reports.js";
import { isField } from "./roles.js";
import { holdsSecret, isEmpty, type Value } from "./values.js";
import type { Control } from "./walk.js";

/** A field that the model has named. It has no control if the page has changed since. */
export interface Wanted {
  control: Control | undefined;
  value: unknown;
}

interface Change {
  control: Control;
  key: string;
  /** The first text of its row. */
  row: string | undefined;
  label: string;
  given: unknown;
  before: Value;
  /** What it is to hold, as far as that is known, and at the end what it does. */
  after: Value;
}

export class Fill {
  readonly #reading: Reading;
  readonly #changes: Change[] = [];
  readonly #problems: (ShownProblem & { message: string })[] = [];
  readonly #wanted: Wanted[];

  constructor(reading: Reading, wanted: Wanted[]) {
    this.#reading = reading;
    this.#wanted = wanted;
    const labels = reading.labelsOf(wanted.flatMap(({ control }) => control ?? []));
    for (const { control, value } of wanted) {
      if (control) this.#plan(control, labels.shift() as string, value);
      else this.#problems.push({ code: "screenChanged", message: REASONS.screenChanged });
    }
  }

  get names(): string[] {
    return this.#changes.map(({ label }) => label);
  }

  /** The paths in the call's input that a card must mask. */
  get secrets(): string[] {
    return this.#wanted.flatMap(({ control }, at) =>
      !control || holdsSecret(control) ? `fields.${at}.value` : [],
    );
  }

  get needsConsent(): boolean {
    return this.#changes.some(({ control, before, after }) => {
      // An editor's formatting would not come back with an Undo.
      const isLost =
        holdsTyping(control.element) || (control.element.isContentEditable && !isEmpty(before));
      return !isSameJson(before, after) && (isLost || savesAtOnce(control));
    });
  }

  get preview(): object {
    return previewOf(this.#changes);
  }

  async run(rendered: () => Promise<void>): Promise<Report> {
    const messages = this.#reading.messages();
    const setter = new FieldSetter(rendered);
    const made: [Change, wanted: Value][] = [];
    for (const change of this.#changes) {
      try {
        if (setter.seen.isLeaving) throw new Refusal("", "The page left first.", "screenChanged");
        made.push([
          change,
          await setter.set(change, change.before, (field) => field.plan(change.given)),
        ]);
      } catch (error) {
        // A combobox may have taken the first choices of a list.
        const held = change.control.role === "combobox" && heldNow(change);
        const isChanged = held && !isSameJson(held, change.before);
        if (isChanged) made.push([change, held]);
        this.#refuse(change.label, error, !isChanged);
      }
    }

    const now = new Reading();
    const address = location.href;
    const lines = made.map(([change, wanted]) => this.#readBack(now, change, wanted));
    const changed = made
      .map(([it]) => it)
      .filter(({ before, after }) => !isSameJson(before, after));
    const problems = this.#problems.map(({ field, message }) =>
      field ? `${field}: ${message}` : message,
    );
    const news = now.messages().filter((message) => !messages.includes(message));
    const report = reportOf([...lines, ...problems].join(" "), setter.seen, news, this.#problems);
    const isSent = setter.seen.isLeaving || setter.seen.writes.length > 0;
    const next = changed[0] && !isSent ? submitNote(now, changed[0].control) : undefined;
    return {
      ...report,
      result: { ...(report.result as object), next },
      shown: {
        ...report.shown,
        preview: changed[0] && previewOf(changed),
        isPartial: Boolean(changed[0] && problems[0]),
      },
      // At another address, the same field may be another record's.
      undo: changed[0] && (() => location.href === address && undo(changed, rendered)),
    };
  }

  #plan(control: Control, label: string, given: unknown): void {
    try {
      if (!isField(control))
        throw new Refusal("", "It is no field. Use screen_press.", "fieldUnknown");
      const field = fieldOf(control, this.#reading);
      let after = given as Value;
      try {
        after = field.plan(given);
      } catch {
        // An earlier field of the call may yet bring this one's options.
      }
      const { identities } = this.#reading;
      const [key, [row]] = [identities.keyOf(control), identities.rowOf(control)];
      this.#changes.push({
        control,
        key,
        row,
        label: field.name ?? (label || control.role),
        given,
        before: field.read(),
        after,
      });
    } catch (error) {
      this.#refuse(label, error);
    }
  }

  #refuse(field: string, error: unknown, isSkipped = true): void {
    if (!(error instanceof Refusal)) throw error;
    this.#problems.push({
      field,
      code: error.code,
      message: error.message,
      isSkipped: isSkipped || undefined,
    });
  }

  /** An app may refuse a value or write it in its own way. */
  #readBack(now: Reading, change: Change, wanted: Value): string {
    const { label, before } = change;
    const control = locate(now, change);
    change.after = control ? fieldOf(control, now).read() : wanted;
    if (!control) return `${label} was set, and the page then changed.`;
    change.control = control;
    if (!isSameJson(change.after, before)) noteAsWritten(control.element);
    // Text may come back in another form, but a list is either whole or not.
    if (
      !isLike(change.after, wanted) &&
      (isSameJson(change.after, before) || Array.isArray(wanted))
    )
      this.#problems.push({
        field: label,
        code: "fieldNotTaken",
        message: "The page did not take the change.",
      });
    const held =
      holdsSecret(control) && !isEmpty(change.after) ? HIDDEN : JSON.stringify(change.after);
    return `${label} holds ${held}.`;
  }
}

/** Sets one field after another, and gathers what the page did in answer. */
class FieldSetter {
  readonly seen: Aftermath = { isLeaving: false, writes: [] };

  constructor(readonly rendered: () => Promise<void>) {}

  /** `expected` is what the field held when the change was agreed. Resolves with what was entered. */
  async set(change: Change, expected: Value, plan: (field: Field) => Value): Promise<Value> {
    const now = new Reading();
    const control = locate(now, change);
    if (!control) throw new Refusal("", REASONS.screenChanged, "screenChanged");
    const { element } = control;
    if (isLocked(element)) throw new Refusal("", "It is read-only or disabled.", "fieldLocked");
    const field = fieldOf(control, now);
    const [held, wanted] = [field.read(), plan(field)];
    if (isSameJson(held, wanted)) return wanted;
    if (!isSameJson(held, expected) && holdsTyping(element))
      throw new Refusal("", "The user has just typed in it.", "fieldTyped");

    const settle = async (act: () => unknown): Promise<void> => {
      if (this.seen.isLeaving) return;
      const view = element.ownerDocument.defaultView as Window;
      const seen = await settleAfter(act, this.rendered, view);
      Object.assign(this.seen, seen, { writes: [...this.seen.writes, ...seen.writes] });
    };
    const stopOutlining = outline(element);
    const meant = await field.write(wanted, settle).finally(stopOutlining);
    return (meant as Value | undefined) ?? wanted;
  }
}

/** A field's row may change with its value, as a total does. Outside a row, its element is enough. */
function locate(now: Reading, { control, key, row }: Change): Control | undefined {
  const isSame = (it: Control) =>
    it.element === control.element && it.name === control.name && !it.isOutOfReach;
  return (
    now.withKey(key) ??
    now.page.controls.find((it) => isSame(it) && now.identities.rowOf(it)[0] === row)
  );
}

function heldNow(change: Change): Value | undefined {
  const now = new Reading();
  const control = locate(now, change);
  return control && fieldOf(control, now).read();
}

/** Without it, a model takes a form that it has filled in for one that is saved, and tells the user so. */
function submitNote(now: Reading, field: Control): string | undefined {
  const form = formOf(field.element);
  const button = now.page.controls.find((it) => !it.isOutOfReach && submits(it.element, form));
  return (
    button &&
    `The form is not submitted yet. To submit it, call screen_press on ${now.mention(button)}.`
  );
}

function isLike(held: Value, wanted: Value): boolean {
  const items = (value: Value) => [value].flat().join(", ").split(", ").map(words).sort();
  return isSameJson(items(held), items(wanted));
}

function previewOf(changes: Change[]): object {
  // A list of choices has no order, which a list's differences would show.
  const shown = (control: Control, value: Value) =>
    shownValue(control, Array.isArray(value) ? value.join(", ") : value);
  const side = (which: "before" | "after") =>
    Object.fromEntries(changes.map((it) => [it.label, shown(it.control, it[which])]));
  return { before: side("before"), after: side("after") };
}

/** It leaves alone what has changed since, and tells whether it took everything back. */
async function undo(changes: Change[], rendered: () => Promise<void>): Promise<boolean> {
  const setter = new FieldSetter(rendered);
  const isBack = (change: Change) => {
    const value = heldNow(change);
    // A combobox lists its choices in the order in which they were made.
    const isSame = change.control.role === "combobox" ? isLike : isSameJson;
    return value !== undefined && isSame(value, change.before);
  };
  const untouched = changes.filter((change) => isSameJson(heldNow(change), change.after));
  // A field's new option goes with the choice that it depends on, and its old one comes back with it.
  for (const change of [...untouched.toReversed(), ...untouched])
    if (!isBack(change))
      await setter.set(change, change.after, () => change.before).catch(() => {});
  const isSaved = setter.seen.writes.every(({ status = 0 }) => status > 0 && status < 400);
  return isSaved && changes.every(isBack);
}
