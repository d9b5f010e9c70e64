// Tells the model where the user is and what pages exist, and lets it go to those.
import { jsonSchema } from "ai";
import { namesOf, unsavedTyping } from "../controls/typing.js";
import type { Chat } from "../core/chat.js";
import type { LoadedOffer, NamedState, Report, Tool } from "../core/offer.js";
import { listedPath, type Route, routeAt } from "./match.js";
import { currentPath, pageStays, settleAfter } from "./settle.js";

export interface PilotRoutesOptions {
  routes: readonly Route[];
  /** Your router's function. Without it, the browser loads the page. */
  navigate?: (path: string) => unknown;
  /** Where the user is, if that is not the address's path, as under a base path or a hash router. */
  path?: string;
}

interface Binding {
  options: PilotRoutesOptions;
  chat: Chat;
}

export async function ready({ options }: Binding): Promise<void> {
  await pageStays();
  if (routesIn(options) !== options.routes)
    throw new Error(
      '"routes" must be a list such as [{path: "/items/:id", description: "An item"}].',
    );
}

export function state({ options }: Binding): NamedState {
  const { path = currentPath() } = options;
  const value = { path, page: routeAt(routesIn(options), path)?.description };
  return { name: "current_page", state: { description: "Where the user is", value } };
}

export function tools(binding: Binding): Tool[] {
  const routes = routesIn(binding.options);
  const list = routes.map(({ path, description }) =>
    description ? `${path}: ${description}` : path,
  );
  const parameters = jsonSchema<unknown>(
    {
      type: "object",
      properties: {
        path: { type: "string", description: "With real values in place of parameters." },
      },
      required: ["path"],
      additionalProperties: false,
    },
    {
      validate(input) {
        const path = listedPath(routes, String((input as { path?: unknown }).path).trim());
        if (path) return { success: true, value: path };
        const paths = routes.map((route) => route.path).join(", ");
        return { success: false, error: new Error(`That is not one of the app's pages: ${paths}`) };
      },
    },
  );
  const goTo: Tool = {
    name: "go_to",
    description: `Take the user to a page of the app. You then get that page's state and tools. The pages:\n${list.join("\n")}`,
    summary: "Leave this page.",
    parameters,
    takesFocus: true,
    caption: (path: string) => ({ verb: "Go", name: path }),
    asks: () => unsavedTyping().length > 0,
    preview(path: string) {
      const typing = namesOf(unsavedTyping());
      return { page: path, typingThatIsLost: typing[0] && typing };
    },
    run: (path: string) => go(path, binding),
  };
  return routes.length > 0 ? [goTo] : [];
}

/** No compiler has checked those of a page's script. */
function routesIn({ routes }: PilotRoutesOptions): readonly Route[] {
  const isRoute = (route: Partial<Route> | null) => /^\/(?![/\\])/.test(String(route?.path));
  return Array.isArray(routes) && routes.every(isRoute) ? routes : [];
}

async function go(path: string, { options, chat }: Binding): Promise<Report> {
  const { navigate = (to: string) => location.assign(to) } = options;
  // The app's `path` is in the offer of its newest render.
  const where = (): string => {
    const offer = chat.registry.offers().find(({ kind }) => kind === "routes") as
      | LoadedOffer
      | undefined;
    return (offer?.state()?.state.value as { path: string } | undefined)?.path ?? currentPath();
  };
  const [start, address] = [where(), location.href];
  const { isLeaving, blockedOrigin } = await settleAfter(() => navigate(path), chat.rendered);
  const now = where();
  if (isLeaving) return { result: { ok: true, message: "The browser began to load that page." } };
  if (routeAt([{ path }], now)) return { result: { ok: true, path: now } };
  if (blockedOrigin || (now === start && location.href === address)) {
    const result = { ok: false, message: `The app stayed at ${now}.` };
    return {
      result,
      shown: { problems: [{ code: blockedOrigin ? "screenOtherSite" : "routeStayed" }] },
    };
  }
  return {
    result: { ok: true, path: now, message: `The app went to ${now} instead.` },
    shown: { caption: { verb: "Go", name: now } },
  };
}
