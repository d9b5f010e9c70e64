import { isRecord, messageOf } from "../core/json.js";
import type { PilotLabels } from "../labels/index.js";
import { panelLabels } from "../labels/panel.js";
import { report } from "./report.js";

/** The labels that only the element has. */
const loadingLabels = {
  chatNotLoaded: "The assistant could not be loaded. Check your connection.",
};

const isText = (value: unknown): value is string => typeof value === "string";
const isTexts = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isText);
const LABEL_GROUPS = ["errors", "notices", "names", "descriptions", "confirm"];

/** Each turns an attribute's text into its value, or throws what the text should be. */
const PARSERS = {
  "api-url": (text: string) => (URL.canParse(text, document.baseURI) ? text : fail("a URL")),
  headers,
  "cookie-headers": headers,
  chats: flag,
  screen: flag,
  "chat-id": String,
  user: String,
  model: String,
  surface: oneOf("sidebar", "popup", "modal", "view"),
  confirm: oneOf("inline", "modal"),
  "default-open": flag,
  title: String,
  greeting: String,
  notice: String,
  suggestions: (text: string) =>
    json<string[]>(text, "a JSON list of strings", (it) => Array.isArray(it) && it.every(isText)),
  "keep-suggestions": flag,
  labels: (text: string) =>
    json<PilotLabels>(
      text,
      "a JSON object of labels",
      (labels) =>
        isRecord(labels) &&
        Object.entries(labels).every(([key, value]) =>
          LABEL_GROUPS.includes(key) ? isTexts(value) : isText(value),
        ),
    ),
  lang: locale,
  chunks: (text: string) => json<Record<string, string>>(text, "a JSON object of URLs", isTexts),
};

type Name = keyof typeof PARSERS;
export type Attributes = { [Key in Name]?: ReturnType<(typeof PARSERS)[Key]> };

export const ATTRIBUTES = Object.keys(PARSERS);

/** An attribute that is wrong counts as absent. Its text is not logged, since it may hold a token. */
export function parseAttribute(name: string, text: string | null): unknown {
  const parse = PARSERS[name as Name];
  // A template writes a variable that is not set as nothing.
  if (text === null || (text === "" && parse !== flag)) return undefined;
  try {
    return parse(text);
  } catch (error) {
    report(`The attribute "${name}" must be ${messageOf(error)}. It is ignored.`);
    return undefined;
  }
}

/** Other libraries put attributes on any element, but those have a prefix or a sign of their own. */
export function reportUnknownAttributes(element: HTMLElement): void {
  const known = new Set([...ATTRIBUTES, "class", "exportparts"]);
  for (const key in HTMLElement.prototype) known.add(key.toLowerCase());
  for (const name of element.getAttributeNames()) {
    if (!known.has(name) && /^([a-z][a-z_]*$|(api|chat|default|keep)-)/.test(name))
      report(`There is no attribute "${name}". Choose from ${ATTRIBUTES.join(", ")}.`);
  }
}

export function apiUrlOf(attributes: Attributes): string {
  return attributes["api-url"] ?? "/api/pilot";
}

/** The app's labels, with those that have an attribute of their own. */
export function givenLabels({ labels, title, lang }: Attributes): PilotLabels {
  return { ...labels, ...(title && { title }), ...(lang && { locale: lang }) };
}

export function allLabels(attributes: Attributes) {
  return { ...panelLabels, ...loadingLabels, ...givenLabels(attributes) };
}

function fail(expected: string): never {
  throw new Error(expected);
}

function headers(text: string): Record<string, string> {
  return json(
    text,
    'a JSON object of strings, such as {"X-CSRFToken": "…"}',
    (value) => isTexts(value) && Boolean(new Headers(value as HeadersInit)),
  );
}

/** Vue and templates write a boolean as a word. */
function flag(text: string): boolean {
  return !/^false$/i.test(text);
}

function oneOf<const Choice extends string>(...choices: Choice[]): (text: string) => Choice {
  return (text) => choices.find((it) => it === text) ?? fail(`one of ${choices.join(", ")}`);
}

function json<Value>(text: string, expected: string, test: (value: unknown) => boolean): Value {
  try {
    const value = JSON.parse(text);
    if (test(value)) return value;
  } catch {
    // What is expected says more than the parser's error.
  }
  return fail(expected);
}

function locale(text: string): string {
  try {
    return new Intl.Locale(text).toString();
  } catch {
    return fail('a language tag, such as "de-AT"');
  }
}
