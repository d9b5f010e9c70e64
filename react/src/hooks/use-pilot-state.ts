import type { FlexibleSchema } from "ai";
import { toJson } from "../core/json.js";
import type { Tool } from "../core/offer.js";
import { useOffer } from "./use-offer.js";

export interface PilotStateOptions<Value> {
  name: string;
  /** Tells the model, and the user who confirms a change, what the value is. */
  description: string;
  value: NoInfer<Value | Readonly<Value>>;
  /** Checks the values that the model proposes. */
  schema: FlexibleSchema<Value>;
  /** Gives the model `update_<name>`, which asks the user first. */
  setValue?: (value: NoInfer<Value>) => unknown;
}

/** Shows the model a piece of state, and with `setValue` lets it propose a new value. */
export function usePilotState<Value>(options: PilotStateOptions<Value>): void {
  const { name, description, value, schema, setValue } = options;
  const update: Tool = {
    name: `update_${name}`,
    description: `Replace the whole value of ${name}. ${description}`,
    summary: description,
    parameters: schema,
    mutating: true,
    preview: (next) => ({ before: value, after: next }),
    async handler(next: Value) {
      await setValue?.(next);
    },
    prepareUndo(next, shown) {
      const before = asText(value);
      const now = (): string => asText(newest()?.state.value);
      // `setValue` may keep the value in a form of its own, or only after a while.
      const kept = shown.then(now);
      return async () => {
        const isUntouched = [await kept, asText(next)].includes(now());
        const tool = newest()?.tools()[0];
        // A store that changes its value in place has not kept the old one.
        if (!tool || !isUntouched || asText(value) !== before) return false;
        await tool.handler?.(value);
        return true;
      };
    },
  };
  const tools = (): Tool[] => (setValue ? [update] : []);
  const newest = useOffer({ kind: "state", name, state: { description, value }, tools });
}

function asText(value: unknown): string {
  return JSON.stringify(toJson(value));
}
