import type * as z from "zod/v4/core";
import { checksOf, classOf, innerOf, isPreprocess } from "./zod-tree.js";

const CLASSES_FROM_JSON: unknown[] = [Date, Set, Map, URL, Object, Array];
/** These pass without a value for the schema inside them. */
const LENIENT = ["optional", "nullable", "default", "prefault", "catch"];
const COLLECTIONS = ["array", "set", "map", "record"];

const causes = new WeakMap<z.$ZodType, string | undefined>();

/** What a schema needs that no JSON value can give, such as "a function". */
export function impossiblePart(node: z.$ZodType): string | undefined {
  if (!causes.has(node)) {
    // This is the answer for a schema that is met again inside itself.
    causes.set(node, undefined);
    causes.set(node, findCause(node));
  }
  return causes.get(node);
}

function findCause(node: z.$ZodType): string | undefined {
  const { type } = node._zod.def;
  if (type === "function" || type === "symbol" || type === "file") return `a ${type}`;
  const wanted = classOf(node);
  if (wanted && !CLASSES_FROM_JSON.includes(wanted)) return `an instance of ${wanted.name}`;
  const mayBeEmpty = COLLECTIONS.includes(type) && !checksOf(node).some(forbidsEmpty);
  if (mayBeEmpty || LENIENT.includes(type) || isPreprocess(node)) return undefined;
  const inner = innerOf(node).map(impossiblePart);
  return type === "union" && inner.includes(undefined) ? undefined : inner.find(Boolean);
}

function forbidsEmpty(check: z.$ZodCheck): boolean {
  const { minimum, length, size } = check._zod.def as Partial<
    Record<"minimum" | "length" | "size", unknown>
  >;
  return Boolean(minimum || length || size);
}
