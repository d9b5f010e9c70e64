import { jsonSchema } from "ai";
import { toJson } from "./json.js";
import type { Tool } from "./offer.js";
import { instructionsIn, statesIn } from "./page.js";
import type { Registry } from "./registry.js";
import { dayOrMoment } from "./schemas/dates.js";

const NAME = "inspect_context";
const PREVIEW_LENGTH = 1024;
const SECTIONS = ["states", "actions", "forms", "instructions"] as const;
const PARAMETERS = jsonSchema({
  type: "object",
  properties: { filter: { type: "string", enum: ["all", ...SECTIONS] } },
  additionalProperties: false,
});

/** The tool that every page has: the model's view of what is mounted. */
export function inspectTool(registry: Registry): Tool {
  return {
    name: NAME,
    description: "Get the answer to a question about the page. It changes nothing.",
    label: "screenRead",
    parameters: PARAMETERS,
    handler({ filter }: { filter?: string }) {
      const page = describePage(registry);
      const section = SECTIONS.find((name) => name === filter);
      return section ? { [section]: page[section] } : page;
    },
  };
}

function describePage(registry: Registry): Record<(typeof SECTIONS)[number], unknown[]> {
  // A result is stored with its chat, which the screen must not be.
  const offers = registry.offers().filter(({ kind }) => kind !== "screen");
  return {
    states: statesIn(offers).map(({ name, state }) => ({
      name,
      description: state.description,
      ...preview(state.value),
    })),
    actions: [...registry.tools().values()]
      .filter(({ tool }) => tool.name !== NAME)
      .map(({ tool }) => ({
        name: tool.name,
        description: tool.description,
        mutating: Boolean(tool.mutating),
        hasRenderAndWait: Boolean(tool.renderAndWait),
      })),
    forms: offers.flatMap((it) =>
      it.kind === "form" ? { name: it.name, fields: it.fields() } : [],
    ),
    instructions: instructionsIn(offers),
  };
}

function preview(raw: unknown): { value: unknown; truncated?: true } {
  const value = toJson(raw, dayOrMoment);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text.length <= PREVIEW_LENGTH) return { value };
  return { value: text.slice(0, PREVIEW_LENGTH), truncated: true };
}
