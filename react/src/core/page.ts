import { asSchema } from "ai";
import { messageOf, toJson } from "./json.js";
import type { Tool } from "./offer.js";
import type { Registry } from "./registry.js";

/** The fields of a request that describe the page as it is now. */
export async function pageFields(registry: Registry): Promise<object> {
  const context = registry
    .offers("state")
    .map(({ name, state }) => [name, { ...state, value: toJson(state.value) }]);
  const tools = [...registry.tools().values()].map(async ({ tool }) => [
    tool.name,
    {
      description: tool.description,
      inputSchema: await inputSchema(tool),
      mutating: Boolean(tool.mutating),
    },
  ]);
  return {
    context: Object.fromEntries(context),
    instructions: registry.instructions(),
    tools: Object.fromEntries(await Promise.all(tools)),
  };
}

async function inputSchema(tool: Tool): Promise<unknown> {
  try {
    return await asSchema(tool.parameters).jsonSchema;
  } catch (cause) {
    throw new Error(
      `The schema of "${tool.name}" has no JSON form: ${messageOf(cause)}. ` +
        "Use JSON types, such as z.iso.date() for a date.",
      { cause },
    );
  }
}
