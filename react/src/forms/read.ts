// Builds the tree of a form from its values, its defaults, its controls and its schema.

import { isSecret } from "../controls/secrets.js";
import { isRecord, ownMember } from "../core/json.js";
import { type Binding, memoryOf } from "./binding.js";
import { type Shown, shownFields } from "./elements.js";
import {
  columnOf,
  type Field,
  type Group,
  type Input,
  inputsIn,
  join,
  type Rows,
} from "./fields.js";
import { readInput, type Sources } from "./inputs.js";
import { defaultValues, isDisabled, isFieldArray } from "./internals.js";
import { blankOf, commonRow } from "./rows.js";
import { describeSchema } from "./schema.js";

type Known = Pick<Sources, "value" | "start" | "schema">;

export function readForm(binding: Binding): Group {
  return new Reader(binding, shownFields(binding.form)).root(binding.form.getValues());
}

/** Reads each control when it first changes, since a `Controller` that has left says nothing of itself. */
export function watchControls(binding: Binding): void {
  const memory = memoryOf(binding);
  if (!binding.showValues || memory.isWatched) return;
  memory.isWatched = true;
  const changed = new Set<string>();
  // The subscription ends with the form.
  binding.form.watch((_, { name }) => {
    if (!name || changed.has(name)) return;
    changed.add(name);
    if (!memory.seen.has(columnOf(name))) readForm(binding);
  });
  readForm(binding);
}

/** The form as a reset would leave it. */
export function readDefaults(binding: Binding): Group {
  const reader = new Reader(binding, shownFields(binding.form), false);
  return reader.root(defaultValues(binding.form));
}

/** A value that is not in the form yet, as the fields that it would make. */
export function readValue(binding: Binding, path: string, value: unknown): Field {
  return new Reader(binding, new Map(), false).field(path, { value });
}

class Reader {
  /** The keys under each path that lead to a mounted control. */
  readonly #keys = new Map<string, Set<string>>();

  constructor(
    readonly binding: Binding,
    readonly shown: Map<string, Shown>,
    /** Whether the values are those that the controls show now. */
    readonly isLive = true,
  ) {
    for (const { name, isMounted } of shown.values()) {
      let path = "";
      for (const key of isMounted ? name.split(".") : []) {
        this.#keys.set(path, (this.#keys.get(path) ?? new Set<string>()).add(key));
        path = join(path, key);
      }
    }
  }

  root(value: object): Group {
    const { form, schema, name } = this.binding;
    return this.#group("", {
      value,
      start: defaultValues(form),
      schema: describeSchema(schema, name),
    });
  }

  field(path: string, known: Known): Field {
    const { value, start, schema } = known;
    const keys = [...(this.#keys.get(path) ?? [])];
    const sample = value ?? start;
    const isRows =
      isFieldArray(this.binding.form, path) ||
      schema?.item?.members ||
      [value, start].some((list) => Array.isArray(list) && list.some(isPlain)) ||
      (keys.length > 0 && !isPlain(sample) && keys.every((key) => /^\d+$/.test(key)));
    if (isRows) return this.#rows(path, known);
    if (keys.length > 0 || isPlain(value) || (schema?.members && (value ?? null) === null)) {
      return this.#group(path, known);
    }
    return this.#input(path, known);
  }

  #input(path: string, known: Known): Input {
    const { form } = this.binding;
    const shown = this.shown.get(path);
    const input = readInput({
      ...known,
      path,
      shown: shown?.isMounted ? shown : undefined,
      isLive: this.isLive,
      error: shown && form.getFieldState(path).error?.message,
    });
    const { secrets, seen } = memoryOf(this.binding);
    const column = columnOf(path);
    // A checkbox or a select holds nothing secret by its name alone: "Pin this note".
    const names = input.kind === "boolean" || input.choices ? [] : [path, input.label];
    if (input.isSecret || isSecret(shown?.elements ?? [], ...names)) secrets.add(column);
    if (shown?.isMounted || shown?.isNative) seen.add(column);
    return {
      ...input,
      mayBeSecret: shown && !seen.has(column) && typeof input.entry === "string",
      isSecret: secrets.has(column),
      isLocked: input.isLocked || isDisabled(form),
    };
  }

  #group(path: string, { value, start, schema }: Known): Group {
    const values = isRecord(value) ? value : {};
    const starts = isRecord(start) ? start : {};
    const keys = new Set([
      ...Object.keys(values),
      ...(this.#keys.get(path) ?? []),
      ...(schema?.members?.keys() ?? []),
    ]);
    const members = new Map<string, Field>();
    for (const key of keys) {
      const known = {
        value: ownMember(values, key),
        start: ownMember(starts, key),
        schema: schema?.members?.get(key),
      };
      members.set(key, this.field(join(path, key), known));
    }
    const isNull = value === null && !this.#keys.has(path);
    return this.#asControl(path, { kind: "group", label: schema?.traits.label, members, isNull });
  }

  #rows(path: string, { value, start, schema }: Known): Rows {
    const first = Array.isArray(start) ? start[0] : undefined;
    const rowAt = (at: number | string, row: unknown): Field =>
      this.field(join(path, at), { value: row, start: first, schema: schema?.item });
    const rows = Array.from(Array.isArray(value) ? value : [], (row, at) => rowAt(at, row));
    const seen = memoryOf(this.binding).rows;
    const column = columnOf(path);
    let blankRow = rows.length > 0 ? blankOf(commonRow(rows)) : undefined;
    if (blankRow && inputsIn(blankRow).some(([, input]) => input.control)) {
      if (this.isLive) seen.set(column, blankRow);
    } else {
      blankRow ??= seen.get(column);
    }
    if (!blankRow && (first !== undefined || schema?.item)) blankRow = blankOf(rowAt("N", first));
    return this.#asControl(path, { kind: "rows", label: schema?.traits.label, rows, blankRow });
  }

  /** One control may hold an object or a list. Its label, its lock and its secrecy cover all of that. */
  #asControl<Whole extends Group | Rows>(path: string, whole: Whole): Whole {
    if (!this.shown.get(path)?.isMounted) return whole;
    const control = this.#input(path, {});
    const blankRow = whole.kind === "rows" && whole.blankRow ? inputsIn(whole.blankRow) : [];
    for (const [, input] of [...inputsIn(whole), ...blankRow]) {
      input.isLocked ||= control.isLocked;
      input.isSecret ||= control.isSecret;
    }
    return { ...whole, label: control.label ?? whole.label, isControl: true };
  }
}

/** As opposed to an instance of a class, such as a date library's. */
export function isPlain(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return !prototype || !Object.getPrototypeOf(prototype);
}
