import { isRecord } from "../json.js";

export type JsonSchema = Record<string, unknown>;

// Keywords by what they hold: one schema, a list of them, or schemas by name.
export const ONE = [
  ...["additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties"],
  ...["contains", "contentSchema", "else", "if", "items", "not", "propertyNames", "then"],
];
export const MANY = ["allOf", "anyOf", "items", "oneOf", "prefixItems"];
export const NAMED = [
  ...["$defs", "definitions", "dependencies", "dependentSchemas"],
  ...["patternProperties", "properties"],
];

/** The schemas directly inside one. A `default` or a property's name is not looked into. */
export function childrenOf(node: JsonSchema): JsonSchema[] {
  return Object.entries(node)
    .flatMap(([key, value]) => {
      if (Array.isArray(value)) return MANY.includes(key) ? value : [];
      if (NAMED.includes(key) && isRecord(value)) return Object.values(value);
      return ONE.includes(key) ? [value] : [];
    })
    .filter(isRecord);
}

/** A schema and all inside it. Given a `root`, also all that its references lead to. */
export function walk(start: JsonSchema, root?: JsonSchema): JsonSchema[] {
  const nodes = new Set([start]);
  for (const node of nodes) {
    for (const child of childrenOf(node)) nodes.add(child);
    const target = root && targetOf(node, root);
    if (target) nodes.add(target);
  }
  return [...nodes];
}

/** What a schema's `$ref` points at, if that is inside `root`. */
export function targetOf({ $ref }: JsonSchema, root: JsonSchema): JsonSchema | undefined {
  if (typeof $ref !== "string" || !/^#(\/|$)/.test($ref)) return undefined;
  let node: unknown = root;
  for (const key of $ref
    .replace(/(%[\da-f]{2})+/gi, decodeURIComponent)
    .split("/")
    .slice(1)) {
    node = (node as JsonSchema | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")];
  }
  return typeof node === "boolean" ? {} : isRecord(node) ? node : undefined;
}

/** Zod would drop a misspelt key without a word. This way the model hears of it. */
export function close(node: JsonSchema): void {
  if (node.type === "object") node.additionalProperties ??= false;
}

/** Zod also writes an `allOf` of one member, around a reference. */
export function isIntersection({ allOf }: JsonSchema): boolean {
  return Array.isArray(allOf) && allOf.length > 1;
}
