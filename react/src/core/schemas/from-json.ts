import * as z from "zod/v4/core";
import { isRecord } from "../json.js";
import { DATE_FORMAT, toDate } from "./dates.js";
import {
  anything,
  classOf,
  coerces,
  type Next,
  optional,
  rewrite,
  union,
  withFields,
  withInner,
} from "./zod-tree.js";

/** The same schema, taking a date, a bigint, a set or a map in the form that `toJson` gives it. */
export function fromJson(schema: z.$ZodType): z.$ZodType {
  return rewrite(schema, rule);
}

function rule(node: z.$ZodTypes, next: Next): z.$ZodType | undefined {
  const { def } = node._zod;
  switch (def.type) {
    case "date":
      return converting(node, (value, { issues }) => {
        const isTaken = value instanceof Date || coerces(node);
        const date = toDate(value) ?? (isTaken ? new Date(value as string) : undefined);
        if (date && !Number.isNaN(date.getTime())) return date;
        issues.push({ code: "custom", input: value, message: `Not a date. ${DATE_FORMAT}` });
        return value;
      });
    case "bigint":
      return converting(node, (value, { issues }) => {
        if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
          const message = "A number this large loses digits. Write it as a string.";
          issues.push({ code: "custom", input: value, message });
        }
        return toBigInt(value);
      });
    case "literal": {
      const bigints = def.values.filter((value) => typeof value === "bigint");
      const read = (value: unknown): unknown => bigints.find((n) => n === toBigInt(value)) ?? value;
      const literal = bigints.length > 0 ? converting(node, read) : undefined;
      return def.values.includes(undefined) ? optional(literal ?? node) : literal;
    }
    case "undefined":
    case "void":
      return optional(node);
    case "nan":
      return converting(node, (value) => (value === null ? Number.NaN : value));
    case "set":
      return converting(withInner(node, next), toSet);
    case "map": {
      const key = next(def.keyType);
      const keyType = union([key, converting(key, toKey)]);
      return converting(withFields(node, { keyType, valueType: next(def.valueType) }), toMap);
    }
    case "custom":
      return converting(node, (value) => toInstance(value, node as z.$ZodCustom));
    default:
      return undefined;
  }
}

function converting(
  out: z.$ZodType,
  transform: (value: unknown, payload: z.ParsePayload) => unknown,
): z.$ZodType {
  const reverseTransform = (value: unknown): unknown => value;
  return new z.$ZodCodec({ type: "pipe", in: anything(), out, transform, reverseTransform });
}

function toBigInt(value: unknown): unknown {
  const isWhole = typeof value === "string" ? /^-?\d+$/.test(value) : Number.isSafeInteger(value);
  return isWhole ? BigInt(value as string | number) : value;
}

function toSet(value: unknown): unknown {
  return Array.isArray(value) ? new Set(value) : value;
}

function toMap(value: unknown): unknown {
  if (isRecord(value)) return new Map(Object.entries(value));
  const isPairs = Array.isArray(value) && value.every((pair) => Array.isArray(pair));
  return isPairs ? new Map(value as [unknown, unknown][]) : value;
}

/** An object's key is text, even if the map's key was a number or a boolean. */
function toKey(key: unknown): unknown {
  if (key === "true" || key === "false") return key === "true";
  return String(Number(key)) === key ? Number(key) : key;
}

/** A custom check does not say what it wants, so it is offered each thing that the value can mean. */
function toInstance(value: unknown, node: z.$ZodCustom): unknown {
  const date = toDate(value);
  const meanings = [value, toSet(value), toMap(value), toBigInt(value)];
  if (date?.toJSON()) meanings.push(date);
  if (classOf(node) === URL && typeof value === "string" && URL.canParse(value)) {
    meanings.push(new URL(value));
  }
  const passes = (meaning: unknown): boolean => {
    try {
      const verdict = node._zod.def.fn(meaning);
      // An async check gets the value as it is, and reports its own failure when Zod runs it.
      if (verdict instanceof Promise) verdict.catch(() => {});
      return Boolean(verdict);
    } catch {
      return false;
    }
  };
  return meanings.every((meaning) => meaning === value) ? value : (meanings.find(passes) ?? value);
}
