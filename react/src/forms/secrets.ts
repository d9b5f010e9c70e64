// Passwords, card details and one-time codes, whose values the model never sees.
import { SECRET_WORDS, spaced, withoutQuoted } from "../values/secrets.js";
import { type Field, inputsIn, isHidden, isInput, join } from "./fields.js";

/** What the model reads in place of a secret. */
export const HIDDEN = "(hidden)";

const MARKED = ["password", "one-time-code", "cc-"].map((token) => `[autocomplete*=${token} i]`);
// Many apps mark nothing, and a password that is showing has the type "text".
const NAMED = new RegExp(`\\b(${SECRET_WORDS})s?\\b`);
const KEY = /(?<![\w+/=-])(?=[\w+/=-]*\d)(?=[\w+/=-]*[a-z])[\w+/=-]{20,}/gi;
const LABELLED = new RegExp(`(\\b(?:${SECRET_WORDS})s?(?: is)?: *)\\S+$`, "i");
// A shorter value in a hidden input is an id or a flag, which any sentence may hold by chance.
const SHORTEST_TOKEN = 6;

/** `names` are a field's path and label. */
export function isSecret(elements: HTMLElement[], ...names: (string | undefined)[]): boolean {
  return (
    elements.some((element) => element.matches(`[type=password],${MARKED}`)) ||
    names.some((name) => NAMED.test(spaced(name)))
  );
}

/** Takes the form's secrets out of a message, since an app may quote a value. */
export function redactor(root: Field): (message: string) => string {
  const secrets = inputsIn(root).flatMap(([, input]) => {
    const text = /string|number/.test(typeof input.entry) ? String(input.entry) : "";
    return input.isSecret || (isHidden(input) && text.length >= SHORTEST_TOKEN) ? text : [];
  });
  return (message) => withoutQuoted(message, secrets);
}

/** A page may answer a submit with a new key or password, which it shows only to its user. */
export function withoutNewSecrets(message: string): string {
  return message.replace(KEY, HIDDEN).replace(LABELLED, `$1${HIDDEN}`);
}

/**
 * The paths, from `at`, of what is given for secret fields. What is given for no field counts too,
 * since it may be a password under the wrong name.
 */
export function secretPaths(field: Field | undefined, given: unknown, at: string): string[] {
  if (!field) return [at];
  if (isInput(field) || typeof given !== "object" || given === null) {
    const blank = field.kind === "rows" && field.blankRow ? inputsIn(field.blankRow) : [];
    const inputs = [...inputsIn(field), ...blank];
    return inputs.some(([, input]) => input.isSecret || input.mayBeSecret) ? [at] : [];
  }
  return Object.entries(given).flatMap(([path, member]) =>
    secretPaths(fieldFor(field, path), member, join(at, path)),
  );
}

/** The field that would take a value at this path, which may be in a row that is not there yet. */
export function fieldFor(root: Field, path: string): Field | undefined {
  return path.split(".").reduce<Field | undefined>((field, key) => {
    if (field?.kind === "rows") return field.rows[Number(key)] ?? field.blankRow;
    return field?.kind === "group" ? field.members.get(key) : field;
  }, root);
}
