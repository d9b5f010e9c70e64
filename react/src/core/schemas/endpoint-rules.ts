// What the endpoint asks of a tool, in schemas/page.py. It refuses a whole request for one that fails.
import { isRecord } from "../json.js";
import { childrenOf, type JsonSchema, MANY, NAMED, ONE, targetOf, walk } from "./json-schema.js";

export const MOST_SCHEMAS = 30_000;
// A request may nest 128 deep, and a schema lies a few levels inside it.
const DEEPEST_JSON = 120;
const DEEPEST_UNFOLDED = 100;
const CHARACTERS_OF_A_SCHEMA = 512;
const TYPES = ["array", "boolean", "integer", "null", "number", "object", "string"];

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isFlag: Test = (value) => typeof value === "boolean";
const isNumber: Test = (value) => typeof value === "number";
const isSchema: Test = (value) => isRecord(value) || isFlag(value);
const isType: Test = (value) => TYPES.includes(value as string);
const isList = (value: unknown, test: Test, least = 1): boolean =>
  Array.isArray(value) &&
  value.length >= least &&
  value.every(test) &&
  new Set(value.filter(isText)).size === value.filter(isText).length;
const isNames: Test = (value) => isList(value, isText, 0);
const isNamed = (value: unknown, test: Test): boolean =>
  isRecord(value) && Object.values(value).every(test);

const KEYWORDS = new Map<string, Test>([
  ...each(ONE, isSchema),
  ...each(MANY, (value) => isList(value, isSchema)),
  ...each(NAMED, (value) => isNamed(value, isSchema)),
  ...each(["$ref", "$id", "$comment", "title", "description", "format", "pattern"], isText),
  ...each(["contentEncoding", "contentMediaType"], isText),
  ...each(["readOnly", "uniqueItems"], isFlag),
  ...each(["enum", "examples"], Array.isArray),
  ...each(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], isNumber),
  ...each(
    ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"],
    (value) => Number.isInteger(value) && (value as number) >= 0,
  ),
  ["multipleOf", (value) => isNumber(value) && (value as number) > 0],
  ["items", (value) => isSchema(value) || isList(value, isSchema)],
  ["dependencies", (value) => isNamed(value, (item) => isSchema(item) || isNames(item))],
  ["required", isNames],
  ["type", (value) => isType(value) || isList(value, isType)],
]);
const DRAFT_4 = new Map([...KEYWORDS, ...each(["exclusiveMinimum", "exclusiveMaximum"], isFlag)]);

function each(keywords: string[], test: Test): [string, Test][] {
  return keywords.map((keyword) => [keyword, test]);
}

export function checkName(name: string): void {
  if (!/^[\w-]{1,64}$/.test(name)) {
    throw new Error("A name must be 1 to 64 letters, digits, underscores or hyphens.");
  }
}

/** How many schemas it holds, as written or with its references unfolded, whichever is more. */
export function checkSchema(root: unknown): number {
  if (!isRecord(root)) throw new Error("Its JSON Schema is not an object.");
  const keywords = String(root.$schema).includes("draft-04") ? DRAFT_4 : KEYWORDS;
  const written = walk(root);
  for (const [key, value] of written.flatMap((node) => Object.entries(node))) {
    if (keywords.get(key)?.(value) === false) {
      throw new Error(`"${key}": ${JSON.stringify(value)} is not valid JSON Schema.`);
    }
  }

  const tooLarge = (): Error => new Error("Its schema is too large or deep.");
  let unfolded = 0;
  let repeated = 0;
  const count = (): number =>
    Math.max(written.length, unfolded, Math.floor(repeated / CHARACTERS_OF_A_SCHEMA));
  const unfold = (node: JsonSchema, open: unknown[], depth: number): void => {
    unfolded++;
    if (count() > MOST_SCHEMAS || depth > DEEPEST_UNFOLDED) throw tooLarge();
    const { $defs: _defs, definitions: _definitions, ...rules } = node;
    if (node.$ref !== undefined && !open.includes(node.$ref)) {
      const target = targetOf(node, root);
      if (!target) throw new Error(`The $ref "${node.$ref}" points at nothing inside its schema.`);
      repeated += JSON.stringify(target).length;
      unfold(target, [...open, node.$ref], depth + 1);
    }
    for (const child of childrenOf(rules)) unfold(child, open, depth + 1);
  };
  unfold(root, ["#"], 0);
  if (isDeeper(root, DEEPEST_JSON)) throw tooLarge();
  return count();
}

function isDeeper(value: unknown, most: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return most === 0 || Object.values(value).some((inner) => isDeeper(inner, most - 1));
}
