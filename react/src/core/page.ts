import { asSchema } from "ai";
import type { ZodType } from "zod";
import { messageOf, toJson } from "./json.js";
import type { Tool } from "./offer.js";
import type { Registry } from "./registry.js";

/** The fields of a request that describe the page as it is now. */
export async function pageFields(registry: Registry): Promise<object> {
  const context = registry
    .states()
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
    // AI SDK 6.0.168 closes every object, which leaves a z.record() room for no key at all.
    const zod = (tool.parameters as Partial<ZodType>)["~standard"];
    if (zod?.vendor === "zod" && zod.jsonSchema) {
      return zod.jsonSchema.input({ target: "draft-07", libraryOptions: { override: close } });
    }
    return await asSchema(tool.parameters).jsonSchema;
  } catch (cause) {
    throw new Error(
      `The schema of "${tool.name}" has no JSON form: ${messageOf(cause)}. ` +
        "Use JSON types, such as z.iso.date() for a date.",
      { cause },
    );
  }
}

/** Zod would drop a misspelt key without a word. This way the model hears of it. */
function close({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
  if (jsonSchema.type === "object") jsonSchema.additionalProperties ??= false;
}
