import { asSchema, type FlexibleSchema } from "ai";
import * as z from "zod/v4/core";
import { isRecord } from "../json.js";
import { checked } from "./checked.js";
import { impossiblePart } from "./impossible.js";
import { close, isIntersection, type JsonSchema, walk } from "./json-schema.js";
import { NOTE, shown } from "./shown.js";
import { metaOf, nodesOf } from "./zod-tree.js";

/** What the model is shown, and what the endpoint checks its calls with. Most often they are equal. */
export type Converted = Record<"shown" | "checked", JsonSchema>;

type Standard = { "~standard"?: { jsonSchema?: { input(options: { target: string }): object } } };

const BOUNDS = "minimum maximum exclusiveMinimum exclusiveMaximum maxLength maxItems".split(" ");
/** Another library may trim a string first, give a regex flags, or round a number. */
const DOUBTFUL = ["pattern", "minLength", "maxLength", "multipleOf"];

export async function convert(schema: FlexibleSchema<unknown>): Promise<Converted> {
  if (schema instanceof z.$ZodType && !takesNothing(schema)) return convertZod(schema);
  const given = takesNothing(schema) ? undefined : schema;
  const json: JsonSchema = JSON.parse(JSON.stringify(await asSchema(given).jsonSchema) ?? "null");
  const standard = (given as Standard | undefined)?.["~standard"];
  // What an app wrote as JSON Schema is exact, and the endpoint may be its only check.
  if (!standard) return { shown: json, checked: json };

  // The AI SDK closes objects that say they are open, which leaves a record room for no key at all.
  const own: JsonSchema = JSON.parse(
    JSON.stringify(standard.jsonSchema?.input({ target: "draft-07" }) ?? {}),
  );
  const isOpen = walk(own).some((node) => node.additionalProperties);
  if (isOpen) walk(own).forEach(close);
  const shown = finish(isOpen ? own : json);
  return withLoosened(shown, shown, DOUBTFUL);
}

/** As `z.void()` does. The model calls such a tool with `{}`. */
export function takesNothing(schema: unknown): boolean {
  const isNothing = ({ _zod: { def } }: z.$ZodType): boolean =>
    ["void", "undefined", "optional"].includes(def.type);
  return schema instanceof z.$ZodType && nodesOf(schema).every(isNothing);
}

function convertZod(schema: z.$ZodType): Converted {
  const part = impossiblePart(schema);
  if (part) throw new Error(`Its schema needs ${part}, and the model can write only JSON.`);
  const forTheModel = shown(schema);
  const forTheEndpoint = checked(forTheModel);
  const json = toJsonSchema(forTheModel);
  return withLoosened(json, forTheEndpoint === forTheModel ? json : toJsonSchema(forTheEndpoint));
}

function toJsonSchema(schema: z.$ZodType): JsonSchema {
  const metadata = z.registry<z.GlobalMeta>();
  metadata.get = metaOf as typeof metadata.get;
  const json = z.toJSONSchema(schema, {
    target: "draft-07",
    io: "input",
    metadata,
    override: ({ jsonSchema }) => close(jsonSchema),
  });
  return finish({ ...json });
}

function finish(root: JsonSchema): JsonSchema {
  // The innermost come first, since a union may lose all of its options.
  for (const node of walk(root).reverse()) {
    if (node[NOTE]) node.description = [node.description, node[NOTE]].filter(Boolean).join("\n");
    delete node[NOTE];
    // JSON turns a bound of Infinity into null.
    for (const key of BOUNDS) if (node[key] === null) delete node[key];
    hideImpossible(node);
  }
  // Closed objects in an intersection would refuse each other's keys.
  const members = walk(root)
    .filter(isIntersection)
    .flatMap(({ allOf }) => allOf);
  for (const node of walk({ allOf: members }, root)) {
    if (node.additionalProperties === false) delete node.additionalProperties;
  }
  return root;
}

/** The model is not offered a field or an option that no value passes. */
function hideImpossible(node: JsonSchema): void {
  const isNever = (inner: unknown): boolean =>
    isRecord(inner) && JSON.stringify(inner.not) === "{}";
  const { properties, required } = node;
  for (const [key, field] of Object.entries(properties ?? {})) {
    if (!isNever(field)) continue;
    delete (properties as JsonSchema)[key];
    if (Array.isArray(required) && required.includes(key))
      required.splice(required.indexOf(key), 1);
  }
  for (const key of ["anyOf", "oneOf"]) {
    const options = node[key];
    if (!Array.isArray(options)) continue;
    node[key] = options.filter((option) => !isNever(option));
    if (!options.every(isNever)) continue;
    delete node[key];
    node.not = {};
  }
}

/** Both schemas, the endpoint's less the `doubtful` keywords and intersections, which the page checks. */
function withLoosened(shown: JsonSchema, strict: JsonSchema, doubtful: string[] = []): Converted {
  const checked = structuredClone(strict);
  for (const node of walk(checked)) {
    for (const key of doubtful) delete node[key];
    if (isIntersection(node)) delete node.allOf;
  }
  if (JSON.stringify(checked) === JSON.stringify(shown)) return { shown, checked: shown };
  // Options that are loosened may overlap, so "exactly one" becomes "at least one".
  for (const node of walk(checked)) {
    if (node.oneOf) node.anyOf = node.oneOf;
    delete node.oneOf;
  }
  return { shown, checked };
}
