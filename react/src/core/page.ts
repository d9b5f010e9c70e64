// What the page's offers add up to.
import { toJson } from "./json.js";
import type { NamedState, Offer } from "./offer.js";
import type { Registry } from "./registry.js";
import { dayOrMoment } from "./schemas/dates.js";
import { describeTools } from "./schemas/describe.js";

/** The fields of a request that describe the page as it is now. */
export async function pageFields(registry: Registry): Promise<object> {
  const offers = registry.offers();
  const context = statesIn(offers).map(({ name, state }) => [
    name,
    { ...state, value: toJson(state.value, dayOrMoment) },
  ]);
  const tools = [...registry.tools().values()].map(({ tool }) => tool);
  return {
    context: Object.fromEntries(context),
    instructions: instructionsIn(offers),
    tools: await describeTools(tools, registry),
    discards: true,
  };
}

/** The app's own come last, so that they win a clash of names. */
export function statesIn(offers: Offer[]): NamedState[] {
  return [
    ...offers.flatMap((offer) => ("load" in offer && offer.state()) || []),
    ...offers.filter((offer) => offer.kind === "state"),
  ];
}

export function instructionsIn(offers: Offer[]): string[] {
  return offers.flatMap((offer) =>
    offer.kind === "instructions" && offer.text.trim() ? offer.text : [],
  );
}
