import { useContext } from "react";
import type { Chat } from "../core/chat.js";
import type { LoadedOffer } from "../core/offer.js";
import { onDemand } from "../core/on-demand.js";
import type { PilotRoutesOptions } from "../navigation/routes.js";
import { PilotContext } from "../provider/context.js";
import { useOffer } from "./use-offer.js";

/** Tells the model where the user is and what pages exist, and gives it `go_to`. */
export function usePilotRoutes(options: PilotRoutesOptions): void {
  useOffer(routesOffer(options, useContext(PilotContext)?.chat as Chat));
}

export function routesOffer(options: PilotRoutesOptions, chat: Chat): LoadedOffer {
  return onDemand("routes", "routes", { options, chat }, () => import("../navigation/routes.js"));
}
