import { jsonSchema } from "ai";
import type { UseFormReturn } from "react-hook-form";
import type { Tool } from "../core/offer.js";
import { asSentence, fieldPaths, writeFields } from "./fields.js";
import { submitForm } from "./submit.js";

type Schema = Parameters<typeof jsonSchema>[0];

export function formTools(
  form: UseFormReturn,
  name: string,
  confirm: { submit?: boolean; reset?: boolean },
): Tool[] {
  const fields = fieldPaths(form);
  const hasLists = fields.some((path) => Array.isArray(form.getValues(path)));
  const hint = hasLists ? "To add or remove rows, set the whole list. " : "";
  const available = `${hint}Available fields: ${fields.join(", ")}.`;
  const title = name === "form" ? "the form" : `the ${name} form`;
  return [
    {
      name: `set_${name}_field`,
      description: `Fill in one field of ${title}. ${available}`,
      parameters: object({
        // Providers refuse an empty enum, which a form that is still loading would have.
        field: fields.length > 0 ? { type: "string", enum: fields } : { type: "string" },
        value: {
          anyOf: [
            ...["string", "number", "boolean", "null", "object"].map((type) => ({ type })),
            { type: "array", items: {} },
          ],
        },
      }),
      async handler({ field, value }: { field: string; value: unknown }) {
        const { errors } = await writeFields(form, { [field]: value });
        const message = Object.hasOwn(errors, field) ? errors[field] : asSentence(errors);
        return message ? { ok: false, field, message } : { ok: true, field };
      },
    },
    {
      name: `set_${name}_fields`,
      description: `Fill in several fields of ${title} at once. ${available}`,
      parameters: object({
        values: { type: "object", description: "Values by field.", additionalProperties: true },
      }),
      async handler({ values }: { values: object }) {
        const { errors, ...paths } = await writeFields(form, values);
        const ok = Object.keys(errors).length === 0;
        return ok ? { ok, ...paths } : { ok, ...paths, errors };
      },
    },
    {
      name: `submit_${name}`,
      description: `Submit ${title} as it is filled in now.`,
      parameters: object({}),
      mutating: confirm.submit ?? true,
      handler: () => submitForm(form),
    },
    {
      name: `reset_${name}`,
      description: `Put ${title} back to its starting values.`,
      parameters: object({}),
      mutating: confirm.reset ?? true,
      handler: () => form.reset(),
    },
  ];
}

function object(properties: Record<string, object>): Tool["parameters"] {
  const required = Object.keys(properties);
  return jsonSchema({
    type: "object",
    properties,
    required,
    additionalProperties: false,
  } as Schema);
}
