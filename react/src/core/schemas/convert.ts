import { asSchema, type FlexibleSchema } from "ai";
import * as z from "zod/v4/core";
import { checked } from "./checked.js";
import { impossiblePart, mayBeLeftOut } from "./impossible.js";
import { mergeIntersections } from "./intersections.js";
import { close, type JsonSchema, walk } from "./json-schema.js";
import { NOTE, shown } from "./shown.js";
import { metaOf } from "./zod-tree.js";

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
  const checked = structuredClone(shown);
  for (const node of walk(checked)) for (const key of DOUBTFUL) delete node[key];
  return { shown, checked };
}

/** As `z.void()` does. The model calls such a tool with `{}`. */
export function takesNothing(schema: unknown): boolean {
  return (
    schema instanceof z.$ZodType && impossiblePart(schema) === "undefined" && mayBeLeftOut(schema)
  );
}

function convertZod(schema: z.$ZodType): Converted {
  const part = impossiblePart(schema);
  if (part) throw new Error(`Its schema needs ${part}, and the model can write only JSON.`);
  const forTheModel = shown(schema);
  const forTheEndpoint = checked(forTheModel);
  const json = toJsonSchema(forTheModel);
  return {
    shown: json,
    checked: forTheEndpoint === forTheModel ? json : toJsonSchema(forTheEndpoint),
  };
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
  for (const node of walk(root)) {
    if (node[NOTE]) node.description = [node.description, node[NOTE]].filter(Boolean).join("\n");
    delete node[NOTE];
    // JSON turns a bound of Infinity into null.
    for (const key of BOUNDS) if (node[key] === null) delete node[key];
  }
  mergeIntersections(root);
  return root;
}
