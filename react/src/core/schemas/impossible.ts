import type * as z from "zod/v4/core";
import { checksOf, classOf, innerOf, isPreprocess } from "./zod-tree.js";

const CLASSES_FROM_JSON: unknown[] = [Date, Set, Map, URL, Object, Array];

const causes = new WeakMap<z.$ZodType, string | undefined>();

/** What a schema needs that no JSON value can give, such as "a function". */
export function impossiblePart(node: z.$ZodType): string | undefined {
  if (!causes.has(node)) {
    // This is the answer for a schema that is met again inside itself.
    causes.set(node, undefined);
    causes.set(node, findCause(node as z.$ZodTypes));
  }
  return causes.get(node);
}

export function mayBeLeftOut(node: z.$ZodType): boolean {
  const { def, optin, values } = (node as z.$ZodTypes)._zod;
  if (def.type === "union") return def.options.some(mayBeLeftOut);
  return Boolean(optin || values?.has(undefined)) || def.type === "void" || def.type === "catch";
}

function findCause(node: z.$ZodTypes): string | undefined {
  const { def } = node._zod;
  const first = (nodes: readonly z.$ZodType[]): string | undefined =>
    nodes.map(impossiblePart).find(Boolean);
  switch (def.type) {
    case "function":
    case "symbol":
    case "file":
      return `a ${def.type}`;
    case "undefined":
    case "void":
      return "undefined";
    case "literal":
      return def.values.every((value) => value === undefined) ? "undefined" : undefined;
    case "custom": {
      const wanted = classOf(node);
      return !wanted || CLASSES_FROM_JSON.includes(wanted)
        ? undefined
        : `an instance of ${wanted.name}`;
    }
    case "object":
      return first(Object.values(def.shape).filter((field) => !mayBeLeftOut(field)));
    case "tuple":
      return first(def.items.filter((item) => !mayBeLeftOut(item)));
    case "union":
      return def.options.every(impossiblePart) ? first(def.options) : undefined;
    case "array":
    case "set":
    case "map":
    case "record":
      return checksOf(node).some(forbidsEmpty) ? first(innerOf(node)) : undefined;
    case "nullable":
      return undefined;
    default:
      return isPreprocess(node) ? undefined : first(innerOf(node));
  }
}

function forbidsEmpty(check: z.$ZodCheck): boolean {
  const { minimum, length, size } = check._zod.def as Partial<
    Record<"minimum" | "length" | "size", unknown>
  >;
  return Boolean(minimum || length || size);
}
