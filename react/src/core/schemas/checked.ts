import * as z from "zod/v4/core";
import {
  anything,
  checksOf,
  coerces,
  isPreprocess,
  type Next,
  optional,
  rewrite,
  string,
  union,
  withFields,
  withInner,
} from "./zod-tree.js";

// This is true of Zod 4.2, and not of 4.6.
const unknownMayBeLeftOut = z.safeParse(
  new z.$ZodObject({ type: "object", shape: { key: anything() } }),
  {},
).success;

/** A shown schema, less each rule by which the endpoint could refuse what Zod accepts. */
export function checked(schema: z.$ZodType): z.$ZodType {
  return rewrite(schema, rule);
}

function rule(node: z.$ZodTypes, next: Next): z.$ZodType | undefined {
  const { def } = node._zod;
  if (takesMoreThanItSays(node)) return optional(anything());
  // Its options may differ only in a refinement, which JSON Schema does not see.
  if (node instanceof z.$ZodXor) return union(node._zod.def.options.map((option) => next(option)));
  if (def.type === "template_literal") return string();
  if (checksOf(node).every((check) => isExact(check, node))) return undefined;
  return def.type === "string" ? string() : withInner(withFields(node, { checks: [] }), next);
}

function takesMoreThanItSays(node: z.$ZodTypes): boolean {
  const { def } = node._zod;
  if (def.type === "any" || def.type === "unknown") return unknownMayBeLeftOut;
  if (def.type === "record") return def.mode === "loose";
  return def.type === "catch" || coerces(node) || isPreprocess(node);
}

function isExact({ _zod: { def } }: z.$ZodChecks, node: z.$ZodType): boolean {
  switch (def.check) {
    case "overwrite":
      // After trim() or the like, a check is of another value than the one that was sent.
      return false;
    case "string_format":
      // No other engine reads every pattern as JavaScript does, and Zod's message says more.
      return false;
    case "multiple_of":
      // Zod allows for rounding, so 0.1 + 0.2 is a multiple of 0.1.
      return Number.isInteger(def.value);
    case "min_length":
    case "length_equals":
      // Zod 4.2 counts an emoji as two characters.
      return node._zod.def.type !== "string" || ("minimum" in def ? def.minimum : def.length) <= 1;
    default:
      return true;
  }
}
