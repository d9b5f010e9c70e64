// What the `schema` option says of each field, read from its JSON Schema.
import type { ZodType } from "zod";
import type { Choice, Kind, Traits } from "../controls/traits.js";
import { isRecord } from "../core/json.js";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  format?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  items?: Schema;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  readOnly?: boolean;
  writeOnly?: boolean;
}

/** A schema with its references followed, and its alternatives merged. */
export interface Described {
  traits: Partial<Traits>;
  isNullable?: boolean;
  members?: Map<string, Described>;
  item?: Described;
}

const KINDS: Record<string, Kind> = {
  string: "text",
  number: "number",
  integer: "integer",
  boolean: "boolean",
  array: "list",
};
const DATES: Record<string, Kind> = {
  date: "date",
  time: "time",
  "date-time": "datetime",
  Date: "Date",
};
const FORMATS: Record<string, string> = { email: "email", uri: "URL", uuid: "UUID" };

const described = new WeakMap<ZodType, Described | undefined>();

export function describeSchema(schema: ZodType | undefined, name: string): Described | undefined {
  if (!schema) return undefined;
  if (!described.has(schema)) described.set(schema, convert(schema, name));
  return described.get(schema);
}

function convert(schema: ZodType, name: string): Described | undefined {
  try {
    const root = schema["~standard"].jsonSchema.input({
      target: "draft-07",
      libraryOptions: { unrepresentable: "any", override: markDates },
    }) as Schema;
    return describe(root, root, []);
  } catch (error) {
    const problem = `The schema of the form "${name}" is not used. Pass a Zod 4 object schema.`;
    console.error(`[agentickit-pai] ${problem}`, error);
    return undefined;
  }
}

/** Zod's own JSON Schema does not tell of these two. */
function markDates({ zodSchema, jsonSchema }: { zodSchema: ZodType; jsonSchema: Schema }): void {
  const { type, format } = (zodSchema.def ?? {}) as { type?: string; format?: string };
  if (type === "date") Object.assign(jsonSchema, { type: "string", format: "Date" });
  if (format === "time") jsonSchema.format = format;
}

/** `open` has the schemas that this one is inside, so that a recursive one ends. */
function describe(schema: Schema, root: Schema, open: Schema[]): Described {
  if (!isRecord(schema as unknown) || open.includes(schema)) return { traits: {} };
  const inner = (child: Schema): Described => describe(child, root, [...open, schema]);
  const target = schema.$ref
    ?.split("/")
    .slice(1)
    .reduce<unknown>((at, key) => (isRecord(at) ? at[key] : undefined), root) as Schema | undefined;
  const alternatives = schema.anyOf ?? schema.oneOf;
  const parts = [...(target ? [target] : []), ...(schema.allOf ?? [])].map(inner);
  if (alternatives) parts.push(either(alternatives.filter(isNotNull).map(inner)));

  const types = [schema.type ?? []].flat();
  const [type = "", another] = types.filter((each) => each !== "null");
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  const item = schema.items && !Array.isArray(schema.items) ? inner(schema.items) : undefined;
  const choices = values
    ?.filter((value) => value !== null)
    .map((value): Choice => ({ value, label: values.length === 1 ? schema.title : undefined }));
  const limit = (bound?: number): number | undefined =>
    Math.abs(bound ?? 0) < Number.MAX_SAFE_INTEGER ? bound : undefined;
  const kind = another ? undefined : (DATES[schema.format ?? ""] ?? KINDS[type]);
  const own: Described = {
    traits: defined({
      kind: choices && type !== "boolean" ? "choice" : kind,
      label: schema.title,
      description: schema.description,
      format: FORMATS[schema.format ?? ""],
      choices: type === "boolean" ? undefined : (choices ?? item?.traits.choices),
      itemKind: item?.traits.kind,
      min: limit(schema.minimum),
      max: limit(schema.maximum),
      maxLength: schema.maxLength,
      // Zod also says this of a list or an object that it freezes.
      isLocked: type === "array" ? undefined : schema.readOnly,
      isSecret: schema.writeOnly || schema.format === "password" || undefined,
    }),
    isNullable: types.includes("null") || alternatives?.some((it) => !isNotNull(it)),
    members:
      schema.properties &&
      new Map(Object.entries(schema.properties).map(([key, child]) => [key, inner(child)])),
    item,
  };
  return [...parts, own].reduce(both);
}

function isNotNull(schema: Schema): boolean {
  return schema.type !== "null";
}

function both(one: Described, other: Described): Described {
  return {
    traits: { ...one.traits, ...other.traits },
    isNullable: one.isNullable || other.isNullable,
    members: mergeMembers([one, other], (same) => same.reduce(both)),
    item: other.item ?? one.item,
  };
}

function either(all: Described[]): Described {
  // An optional field is often written as "this, or the empty text".
  const isBlank = ({ traits }: Described): boolean =>
    traits.choices?.every(({ value }) => value === "") ?? false;
  const [only, ...others] = all.filter((it) => !isBlank(it));
  if (only && others.length === 0) {
    // The title of a single literal names the option, and not the field.
    return all.length === 1 ? only : { ...only, traits: { ...only.traits, label: undefined } };
  }
  const areChoices = all.length > 0 && all.every(({ traits }) => traits.kind === "choice");
  return {
    traits: defined({
      kind: areChoices ? ("choice" as const) : undefined,
      choices: areChoices ? all.flatMap(({ traits }) => traits.choices ?? []) : undefined,
      isSecret: all.some(({ traits }) => traits.isSecret) || undefined,
    }),
    members: mergeMembers(all, either),
  };
}

function mergeMembers(
  all: Described[],
  merge: (same: Described[]) => Described,
): Described["members"] {
  const maps = all.flatMap(({ members }) => members ?? []);
  if (maps.length <= 1) return maps[0];
  const keys = new Set(maps.flatMap((members) => [...members.keys()]));
  return new Map([...keys].map((key) => [key, merge(maps.flatMap((it) => it.get(key) ?? []))]));
}

/** Without the members that would hide another object's when the two are spread. */
export function defined<T extends object>(members: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(members).filter(([, it]) => it !== undefined),
  ) as Partial<T>;
}
