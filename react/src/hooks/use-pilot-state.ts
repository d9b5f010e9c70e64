import type { FlexibleSchema } from "ai";
import type { Offer, Tool } from "../core/offer.js";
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
  useOffer(stateOffer(options));
}

export function stateOffer<Value>(options: PilotStateOptions<Value>): Offer & { kind: "state" } {
  const { name, description, value, schema, setValue } = options;
  const update: Tool = {
    name: `update_${name}`,
    description: `Replace the whole value of ${name}. ${description}`,
    summary: description,
    parameters: schema,
    mutating: true,
    livePreview: (next) => ({ before: value ?? null, after: next }),
    async handler(next: Value) {
      await setValue?.(next);
    },
  };
  const tools = (): Tool[] => (setValue ? [update] : []);
  return { kind: "state", name, state: { description, value }, tools };
}
