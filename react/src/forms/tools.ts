import { jsonSchema } from "ai";
import type { NamedState, Tool } from "../core/offer.js";
import type { Binding } from "./binding.js";
import type { Group } from "./fields.js";
import { adding, filling, removing, settingOne, settingSeveral } from "./filling.js";
import { guide, listedPaths, listPaths } from "./guide.js";
import { registeredFields } from "./internals.js";
import { withObstacles } from "./obstacles.js";
import { readDefaults, readForm } from "./read.js";
import { resetForm, resetPreview } from "./reset.js";
import { blocked, isShowing, openForm } from "./showing.js";
import { submitForm } from "./submit.js";
import { forTheModel, submissionPreview } from "./views.js";

type Schema = Parameters<typeof jsonSchema>[0];

const ANY_VALUE = {
  anyOf: [
    ...["string", "number", "boolean", "null", "object"].map((type) => ({ type })),
    { type: "array", items: {} },
  ],
};

export function formFields(binding: Binding): string[] {
  const root = readForm(binding);
  return isShowing(binding, root) ? listedPaths(root).paths : [];
}

export function formState(binding: Binding): NamedState | undefined {
  if (!binding.showValues || binding.isOpen === false) return undefined;
  const name = binding.name === "form" ? "form" : `${binding.name}_form`;
  return { name, state: { description: "", value: forTheModel(readForm(binding)) } };
}

export function formTools(binding: Binding): Tool[] {
  const { name } = binding;
  const root = readForm(binding);
  const title = name === "form" ? "the form" : `the ${name} form`;
  if (isShowing(binding, root))
    return toolsWhileShowing(binding, root, title).map((tool) => withObstacles(binding, tool));
  if (!binding.open) return toolsWhileShowing(binding, root, title).map(blocked);
  return [
    {
      name: `open_${name}`,
      description: `Open ${title}. You then get the tools that fill it in and submit it.`,
      summary: `Open ${title}.`,
      parameters: object({}),
      takesFocus: true,
      run: () => openForm(binding),
    },
  ];
}

function toolsWhileShowing(binding: Binding, root: Group, title: string): Tool[] {
  const { form, name, confirm } = binding;
  const { paths, isComplete } = listedPaths(root);
  const lists = listPaths(root);
  const hint = lists.length > 0 ? "Setting a list replaces all its rows. " : "";
  const available = `${hint}Available fields: ${paths.join(", ")}.`;
  const list = { type: "string", enum: lists };

  const tools: Tool[] = [
    {
      name: `set_${name}_field`,
      description: `Fill in one field of ${title}. ${available}`,
      summary: `Fill in ${title}.`,
      parameters: object({
        // Providers refuse an empty enum, which a form that is still loading would have.
        field:
          paths.length > 0 && isComplete ? { type: "string", enum: paths } : { type: "string" },
        value: ANY_VALUE,
      }),
      ...filling(binding, settingOne),
    },
    {
      name: `set_${name}_fields`,
      description: `Fill in several fields of ${title} at once. ${available}`,
      summary: `Fill in ${title}.`,
      parameters: object({
        values: {
          type: "object",
          description: ["Values by field.", ...guide(root)].join("\n"),
          additionalProperties: true,
        },
      }),
      ...filling(binding, settingSeveral),
    },
    {
      name: `submit_${name}`,
      description: `Submit ${title} as it is filled in now.`,
      parameters: object({}),
      mutating: confirm?.submit ?? true,
      livePreview() {
        const disabled = registeredFields(form).flatMap((it) => (it.isDisabled ? it.name : []));
        return submissionPreview(readForm(binding), readDefaults(binding), disabled);
      },
      run: () => submitForm(binding),
    },
    {
      name: `reset_${name}`,
      description: `Put ${title} back to its starting values.`,
      parameters: object({}),
      mutating: confirm?.reset ?? true,
      livePreview: () => resetPreview(binding),
      run: () => resetForm(binding),
    },
  ];
  if (lists.length === 0) return tools;
  return [
    ...tools,
    {
      name: `add_${name}_row`,
      description: `Add one row to a list in ${title}, and keep the other rows.`,
      summary: `Add a row to ${title}.`,
      parameters: object({
        list,
        row: { type: "object", description: "The row's values.", additionalProperties: true },
      }),
      ...filling(binding, adding),
    },
    {
      name: `remove_${name}_row`,
      description: `Remove one row from a list in ${title}, and keep the other rows.`,
      summary: `Remove a row from ${title}.`,
      parameters: object({ list, index: { type: "integer", description: "The first row is 0." } }),
      ...filling(binding, removing),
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
