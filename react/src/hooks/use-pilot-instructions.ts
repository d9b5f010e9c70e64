import { useId } from "react";
import { useOffer } from "./use-offer.js";

/** Adds text to the system prompt while the component is mounted. */
export function usePilotInstructions(text: string): void {
  useOffer({ kind: "instructions", name: useId(), text: text || "", tools: () => [] });
}
