import * as z from "zod/v4/core";
import { isPortable } from "./patterns.js";
import {
  anything,
  checksOf,
  coerces,
  isPreprocess,
  type Next,
  optional,
  regexOf,
  rewrite,
  string,
  union,
  withFields,
  withInner,
} from "./zod-tree.js";

/** Zod parses these, and accepts more than the pattern that it gives for them. */
const PARSED_FORMATS = ["ipv6", "cidrv6", "base64", "base64url"];

// Both are true of Zod 4.2, and not of 4.6.
const countsEmojiTwice = z.safeParse(string([z._minLength(2)]), "😀").success;
const unknownMayBeLeftOut = z.safeParse(
  new z.$ZodObject({ type: "object", shape: { key: anything() } }),
  {},
).success;

/** A shown schema, less each rule by which the endpoint could refuse what Zod accepts. */
export function checked(schema: z.$ZodType): z.$ZodType {
  // Options that are loosened may overlap, so "exactly one" becomes "at least one".
  const loose = rewrite(schema, rule);
  const isExclusive = loose === schema ? isXor : isOneOf;
  return rewrite(loose, (node, next) =>
    isExclusive(node) ? union(node._zod.def.options.map((option) => next(option))) : undefined,
  );
}

function isOneOf(node: z.$ZodType): node is z.$ZodUnion {
  return node instanceof z.$ZodUnion && node._zod.def.inclusive === false;
}

/** Its options may differ only in a refinement, which JSON Schema does not see. */
function isXor(node: z.$ZodType): node is z.$ZodUnion {
  return isOneOf(node) && !(node instanceof z.$ZodDiscriminatedUnion);
}

function rule(node: z.$ZodTypes, next: Next): z.$ZodType | undefined {
  if (takesMoreThanItSays(node)) return optional(anything());
  const all = checksOf(node);
  // After trim() or the like, a check is of another value than the one that was sent.
  const changeAt = all.findIndex((check) => check._zod.def.check === "overwrite");
  const checks = all
    .slice(0, changeAt < 0 ? undefined : changeAt)
    .filter((check) => isExact(check, node));
  if (checks.length === all.length) return undefined;
  const { type } = node._zod.def;
  if (type === "string") return string(checks);
  return withInner(
    withFields(node, { checks: checks.filter((c) => c !== (node as unknown)) }),
    next,
  );
}

function takesMoreThanItSays(node: z.$ZodTypes): boolean {
  const { def, pattern } = node._zod;
  switch (def.type) {
    case "catch":
      return true;
    case "any":
    case "unknown":
      return unknownMayBeLeftOut;
    case "record":
      return def.mode === "loose";
    case "template_literal":
      return !isPortable(pattern as RegExp);
    default:
      return coerces(node) || isPreprocess(node);
  }
}

function isExact(check: z.$ZodChecks, node: z.$ZodType): boolean {
  const { def } = check._zod;
  switch (def.check) {
    case "multiple_of":
      // Zod allows for rounding, so 0.1 + 0.2 is a multiple of 0.1.
      return Number.isInteger(def.value);
    case "min_length":
    case "length_equals": {
      const least = "minimum" in def ? def.minimum : def.length;
      return !(countsEmojiTwice && node._zod.def.type === "string" && least > 1);
    }
    case "string_format":
      return !PARSED_FORMATS.includes(def.format) && isPortable(regexOf(check) ?? /(?:)/);
    default:
      return true;
  }
}
