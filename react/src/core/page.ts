import { toJson } from "./json.js";
import type { Registry } from "./registry.js";
import { describeTools } from "./schemas/describe.js";

/** The fields of a request that describe the page as it is now. */
export async function pageFields(registry: Registry): Promise<object> {
  const context = registry
    .states()
    .map(({ name, state }) => [name, { ...state, value: toJson(state.value) }]);
  const tools = [...registry.tools().values()].map(({ tool }) => tool);
  return {
    context: Object.fromEntries(context),
    instructions: registry.instructions(),
    tools: await describeTools(tools, registry),
    discards: true,
  };
}
