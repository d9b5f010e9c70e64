import { useContext, useEffect, useRef } from "react";
import type { Offer } from "../core/offer.js";
import type { Registration } from "../core/registry.js";
import { warn } from "../core/warn.js";
import { PilotContext } from "../provider/context.js";

/**
 * Keeps an offer registered while the component is mounted. It never causes a render.
 * Returns a function that gives the newest render's offer, or nothing after unmounting.
 */
export function useOffer<Kind extends Offer>(offer: Kind): () => Kind | undefined {
  const registry = useContext(PilotContext)?.chat.registry;
  const registration = useRef<Registration>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new name is a new registration
  useEffect(() => {
    if (!registry) {
      warn(`The ${offer.kind} "${offer.name}" is outside <Pilot>, so the model cannot see it.`);
      return;
    }
    const added = registry.add(offer);
    registration.current = added;
    return () => registry.remove(added);
  }, [registry, offer.name]);

  useEffect(() => registration.current?.set(offer));
  return () => registration.current?.get() as Kind | undefined;
}
