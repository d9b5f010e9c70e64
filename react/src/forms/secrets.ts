// Passwords, card details and one-time codes, whose values the model never sees.
import { type Field, inputsIn } from "./fields.js";

export const MASK = "••••••";

const MARKED = ["password", "one-time-code", "cc-"].map((token) => `[autocomplete*=${token} i]`);
// Many apps mark nothing, and a password that is showing has the type "text".
const NAMED =
  /\b(pass ?(word|code|phrase)|passwd|pwd|pin|t?otp|cvv|cvc|csc|secret|api key|credit card|(card|cc) ?(number|num|no|exp|expiry|expiration|code)|(one time|security|verification|2 ?fa|mfa) code)s?\b/;

/** `names` are a field's path and label. */
export function isSecret(elements: HTMLElement[], ...names: (string | undefined)[]): boolean {
  const words = (name = ""): string =>
    name
      .replace(/([a-z])([A-Z\d])/g, "$1 $2")
      .replace(/[._-]/g, " ")
      .toLowerCase();
  return (
    elements.some((element) => element.matches(`[type=password],${MARKED}`)) ||
    names.some((name) => NAMED.test(words(name)))
  );
}

/** Takes the form's secrets out of a message, since an app's validation may quote a value. */
export function redactor(root: Field): (message: string) => string {
  const secrets = inputsIn(root)
    .filter(([, input]) => input.isSecret)
    .flatMap(([, { entry }]) => (/string|number/.test(typeof entry) ? String(entry) : []))
    .flatMap((text) => [text, text.trim(), text.replace(/[\s-]/g, "")])
    .filter(Boolean)
    .sort((one, other) => other.length - one.length);
  // A secret of a character or two is in most sentences, which would give it away by its gaps.
  return (message) =>
    secrets.reduce((text, secret) => {
      const escaped = secret.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
      const pattern = secret.length > 2 ? escaped : `(?<!\\w)${escaped}(?!\\w)`;
      return text.replace(new RegExp(pattern, "g"), MASK);
    }, message);
}
