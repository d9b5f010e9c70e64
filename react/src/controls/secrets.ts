// Passwords, card details and one-time codes, whose values the model never sees.
import { SECRET_WORDS, spaced } from "../values/secrets.js";

/** What the model reads in place of a secret. */
export const HIDDEN = "(hidden)";

const MARKED = ["password", "one-time-code", "cc-"].map((token) => `[autocomplete*=${token} i]`);
// Many apps mark nothing, and a password that is showing has the type "text".
const NAMED = new RegExp(`\\b(${SECRET_WORDS})s?\\b`);
const KEY = /(?<![\w+/=-])(?=[\w+/=-]*\d)(?=[\w+/=-]*[a-z])[\w+/=-]{20,}/gi;
const LABELLED = new RegExp(`(\\b(?:${SECRET_WORDS})s?(?: is)?: *)\\S+$`, "i");

/** `names` are a field's path and label. */
export function isSecret(elements: HTMLElement[], ...names: (string | undefined)[]): boolean {
  return (
    elements.some((element) => element.matches(`[type=password],${MARKED}`)) ||
    names.some((name) => NAMED.test(spaced(name)))
  );
}

/** A page may answer a submit with a new key or password, which it shows only to its user. */
export function withoutNewSecrets(message: string): string {
  return message.replace(KEY, HIDDEN).replace(LABELLED, `$1${HIDDEN}`);
}
