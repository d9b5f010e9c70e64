// The inputs of the screen's tools.
import type { FlexibleSchema } from "ai";

const MOST_FIELDS = 100;

export type Ref = { ref: number };
export type Fields = { fields: (Ref & { value: unknown })[] };

const ref = { type: "integer", description: "The control's number on the screen." };
const value = {
  description: "Text, an option's name, or true or false for a box.",
  anyOf: [
    ...["string", "number", "boolean"].map((type) => ({ type })),
    { type: "array", items: { type: "string" } },
  ],
};

export const FIND = schema(
  object({ find: { type: "string", description: "Leave it out to read on." } }, []),
);
export const REF = schema(object({ ref }));
export const FIELDS = schema(
  object({
    fields: { type: "array", minItems: 1, maxItems: MOST_FIELDS, items: object({ ref, value }) },
  }),
);

export function refsIn(input: unknown): number[] {
  const { ref, fields = [{ ref }] } = (input ?? {}) as Partial<Ref & Fields>;
  return fields.flatMap((field) => field.ref ?? []);
}

function object(properties: Record<string, object>, required = Object.keys(properties)) {
  return { type: "object", properties, required, additionalProperties: false };
}

/** A Standard Schema, since the AI SDK's `jsonSchema` would double the element's file. The endpoint checks the input. */
function schema(json: Record<string, unknown>): FlexibleSchema<unknown> {
  const jsonSchema = { input: () => json, output: () => json };
  return {
    "~standard": {
      version: 1,
      vendor: "agentickit-pai",
      validate: (value) => ({ value }),
      jsonSchema,
    },
  };
}
