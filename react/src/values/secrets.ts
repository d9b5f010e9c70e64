// Keeps passwords, keys and card details in a JSON value off the screen. They are known by their names.
import { isRecord } from "../core/json.js";

export const MASK = "••••••";

/** Matches the words that `spaced` gives. */
export const SECRET_WORDS =
  "pass ?(word|code|phrase)|passwd|pwd|pin|t?otp|cvv|cvc|csc|secret|api key|credit card|(card|cc) ?(number|num|no|exp|expiry|expiration|code)|(one time|security|verification|2 ?fa|mfa) code";
const KEYS = "(api|access|private|secret|signing) ?key|(access|refresh|api|auth|bearer) ?token";
// The user must be able to read what they approve, so `password_hint` and `page_token` do not count.
const SECRET_NAME = new RegExp(
  `(\\b(${SECRET_WORDS}|${KEYS}|pw|pin code|ssn)s?|password|^(token|authorization|credentials?))` +
    "( (\\d|new|old|confirm|confirmation|repeat|again|hash|value))?$",
);
/** An object of such a name, like a pin on a map, is judged by its own members. */
const VAGUE_NAME = /\b(pin|token|authorization|credential)s?$/;

/** The members that say nothing of what they hold, which their tool's name then does. */
const PLAIN_MEMBER = /^(((new|old|current) )?value|new|old|current|confirm|confirmation|code)$/;

/** A name from code, or a label, as lower-case words. */
export function spaced(name = ""): string {
  return name
    .replace(/([a-z])([A-Z\d])/g, "$1 $2")
    .replace(/[._-]/g, " ")
    .toLowerCase();
}

/** In `{name: "password", value}`, the value goes by the name beside it. */
export function isSecretMember(owner: Record<string, unknown>, key: string): boolean {
  const names = key === "value" ? [owner.field, owner.name, owner.key] : [key];
  const holdsObjects = [owner[key]].flat().some(isRecord);
  return names
    .flatMap((name) => (typeof name === "string" ? spaced(name) : []))
    .some((name) => SECRET_NAME.test(name) && !(holdsObjects && VAGUE_NAME.test(name)));
}

/** The paths of the secrets that only the tool's name gives away, as in `set_password({value})`. */
export function secretsOfTool(name: string, input: unknown): string[] {
  if (!isRecord(input)) return [];
  return Object.keys(input).filter(
    (key) => PLAIN_MEMBER.test(spaced(key)) && isSecretMember({ [name]: input[key] }, name),
  );
}

/** `paths` lead to more secrets, whose names do not tell. */
export function masked(value: unknown, paths: readonly string[] = []): unknown {
  return mapTexts(value, paths, (text, isSecret) => (isSecret ? MASK : text));
}

/** The texts that `masked` hides. */
export function secretsIn(value: unknown, paths: readonly string[] = []): string[] {
  const found: string[] = [];
  mapTexts(value, paths, (text, isSecret) => isSecret && found.push(String(text)));
  return found;
}

/** Takes secrets out of the sentences in a value, since a preview or an error may quote one. */
export function withoutQuoted<Value>(value: Value, secrets: string[]): Value {
  if (secrets.length === 0) return value;
  const patterns = secrets
    .flatMap((text) => [text, text.trim(), text.replace(/[\s-]/g, "")])
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .map((secret) => {
      const escaped = secret.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
      // A secret of a character or two is in most sentences, which would give it away by its gaps.
      return secret.length > 2 ? escaped : `(?<!\\w)${escaped}(?!\\w)`;
    });
  if (patterns.length === 0) return value;
  const quoted = new RegExp(patterns.join("|"), "g");
  // A secret member is masked when it is drawn. Until then, a change to it must still be a change.
  return mapTexts(value, [], (text, isSecret) =>
    typeof text === "string" && !isSecret ? text.replace(quoted, MASK) : text,
  ) as Value;
}

/** Replaces each number, and each text that is not empty. */
function mapTexts(
  root: unknown,
  paths: readonly string[],
  replace: (text: string | number, isSecret: boolean) => unknown,
): unknown {
  function visit(value: unknown, path: string, isSecret: boolean): unknown {
    const child = (key: string | number, it: unknown, isNamed = false): unknown => {
      const at = path === "" ? String(key) : `${path}.${key}`;
      return visit(it, at, isSecret || isNamed || paths.includes(at));
    };
    if (Array.isArray(value)) return value.map((item, at) => child(at, item));
    if (isRecord(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, it]) => [key, child(key, it, isSecretMember(value, key))]),
      );
    }
    const isText = typeof value === "number" || (typeof value === "string" && value !== "");
    return isText ? replace(value, isSecret) : value;
  }
  return visit(root, "", false);
}

/** All of a value that is known to be a secret. */
export function maskedWhole(value: unknown): unknown {
  return mapTexts(value, [], () => MASK);
}
