import * as z from "zod/v4/core";
import { isRecord } from "../json.js";
import { DATE_FORMAT } from "./dates.js";
import { impossiblePart } from "./impossible.js";
import {
  anything,
  checksOf,
  classOf,
  coerces,
  isPreprocess,
  type Next,
  nodesOf,
  optional,
  rewrite,
  string,
  union,
  withFields,
  withInner,
  withMeta,
} from "./zod-tree.js";

/** Holds a sentence for the description, where the app's own `.describe()` cannot replace it. */
export const NOTE = "x-note";

/** The schema as the model should write it: of JSON types only. `fromJson` reads what it writes. */
export function shown(schema: z.$ZodType): z.$ZodType {
  return rewrite(schema, rule);
}

function rule(node: z.$ZodTypes, next: Next): z.$ZodType | undefined {
  if (impossiblePart(node)) return never();
  const { def } = node._zod;
  switch (def.type) {
    case "date":
      return date(coerces(node));
    case "bigint":
      return union([
        new z.$ZodNumberFormat({ type: "number", check: "number_format", format: "safeint" }),
        string([z._regex(/^-?\d+$/)], coerces(node)),
      ]);
    case "nan":
      return new z.$ZodNull({ type: "null" });
    case "set":
      return array(next(def.valueType));
    case "map":
      return map(def, next);
    case "custom":
      return instance(node);
    case "transform":
      return anything();
    case "success":
      return withFallback(next(def.innerType));
    case "undefined":
    case "void":
      return optional(never());
    case "literal":
      return literal(node, def.values);
    case "string":
      return withFlagsNoted(node);
    case "intersection": {
      // Some providers refuse `allOf` at the top of a tool, and its members cannot be closed.
      const shape = mergedShape(node);
      return shape && withInner(new z.$ZodObject({ type: "object", shape }), next);
    }
    case "pipe":
      return isPreprocess(node) && impossiblePart(def.out) ? anything() : undefined;
    case "default":
    case "prefault":
      return isJson(def.defaultValue) ? undefined : optional(next(def.innerType));
    case "catch":
      return hasJsonFallback(def) ? undefined : withFallback(next(def.innerType));
    default:
      return undefined;
  }
}

/** A JSON Schema pattern has no flags, so one whose flags let it match more is given in words. */
function withFlagsNoted(node: z.$ZodType): z.$ZodType | undefined {
  const regexOf = (check: z.$ZodCheck) => (check._zod.def as { pattern?: RegExp }).pattern;
  const flagged = checksOf(node).filter((check) => /[imsv]/.test(regexOf(check)?.flags ?? ""));
  if (flagged.length === 0) return undefined;
  const kept = checksOf(node).filter((check) => !flagged.includes(check));
  const note = `Must match ${flagged.map(regexOf).join(" and ")}.`;
  return withMeta(string(kept, coerces(node)), { [NOTE]: note });
}

/** The fields of an object, or of an intersection of objects that share no key. */
function mergedShape(node: z.$ZodType): z.$ZodShape | undefined {
  const { def } = (node as z.$ZodTypes)._zod;
  if (def.type === "object") return def.catchall ? undefined : def.shape;
  if (def.type !== "intersection") return undefined;
  const [left, right] = [mergedShape(def.left), mergedShape(def.right)];
  if (!left || !right || Object.keys(left).some((key) => key in right)) return undefined;
  return { ...left, ...right };
}

/** With `format: "date-time"`, the model would have to guess the user's offset to name a day. */
function date(coerce = false): z.$ZodType {
  return withMeta(string([], coerce), { [NOTE]: DATE_FORMAT });
}

function map({ keyType, valueType }: z.$ZodMapDef, next: Next): z.$ZodType {
  const types = nodesOf(keyType).map((part) => part._zod.def.type);
  if (types.some((type) => ["object", "array", "tuple", "date"].includes(type))) {
    const items = [next(keyType), next(valueType)];
    return array(new z.$ZodTuple({ type: "tuple", items, rest: null }));
  }
  const keys = keyType._zod.values;
  const note = keys ? `Its keys are among ${[...keys].map(String).join(", ")}.` : undefined;
  return withMeta(record(next(valueType)), { [NOTE]: note });
}

function instance(node: z.$ZodType): z.$ZodType {
  const wanted: unknown = classOf(node);
  if (wanted === Date) return date();
  if (wanted === URL) return string([z._url(z.$ZodURL)]);
  if (wanted === Set || wanted === Array) return array(anything());
  if (wanted === Map) return record(anything());
  return anything();
}

function literal(node: z.$ZodType, all: z.util.Literal[]): z.$ZodType | undefined {
  if (all.every((value) => value !== undefined && typeof value !== "bigint")) return undefined;
  const values = all
    .filter((value) => value !== undefined)
    .map((value) => (typeof value === "bigint" ? String(value) : value));
  const rest = values.length > 0 ? withFields(node, { values }) : never();
  return all.includes(undefined) ? optional(rest) : rest;
}

function hasJsonFallback(def: z.$ZodCatchDef): boolean {
  try {
    // Zod's converter calls it with no context too.
    return isJson(def.catchValue(undefined as never));
  } catch {
    return false;
  }
}

function isJson(value: unknown): boolean {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).every(isJson);
  return value == null || ["string", "number", "boolean"].includes(typeof value);
}

const never = (): z.$ZodType => new z.$ZodNever({ type: "never" });

const array = (element: z.$ZodType): z.$ZodType => new z.$ZodArray({ type: "array", element });

const record = (valueType: z.$ZodType): z.$ZodType =>
  new z.$ZodRecord({ type: "record", keyType: string() as z.$ZodString<string>, valueType });

const withFallback = (innerType: z.$ZodType): z.$ZodType =>
  new z.$ZodCatch({ type: "catch", innerType, catchValue: () => undefined });
