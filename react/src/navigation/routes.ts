// Tells the model where the user is and what pages exist, and lets it go to those.
import { jsonSchema } from "ai";
import { namesOf, unsavedTyping } from "../controls/typing.js";
import type { Chat } from "../core/chat.js";
import type { LoadedOffer, NamedState, Report, Tool } from "../core/offer.js";
import { watchRequests } from "../core/requests.js";
import { isSamePage, listedPath, type Route, routeAt } from "./match.js";
import { currentPath, pageStays, pause, settleAfter } from "./settle.js";

/** A router's promise never settles if a loader hangs, nor does TanStack's if a guard blocks the move. */
const ROUTER_MS = 5000;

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
    label: "routeLeave",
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
  const [start, address] = [pathIn(chat), location.href];
  const watching = new AbortController();
  const requests = watchRequests(watching.signal);
  let isRouting = true;
  async function route(): Promise<void> {
    await navigate(path);
    isRouting = false;
  }
  const { isLeaving, blockedOrigin } = await settleAfter(
    () => Promise.race([route(), pause(ROUTER_MS)]),
    chat.rendered,
  ).finally(() => watching.abort());
  if (isLeaving) return { result: { ok: true, message: "The browser began to load that page." } };

  const now = pathIn(chat);
  const hasMoved = now !== start || location.href !== address;
  const isLoading = isRouting || requests.reads > 0;
  const query = path.replace(/^[^?]*/, "");
  const loading = isLoading ? "It is still loading." : undefined;
  if (isSamePage(path, now) && (hasMoved || address.includes(query)))
    return { result: { ok: true, path: now, message: loading } };
  if (hasMoved && !blockedOrigin) {
    const message = `The app went to ${now} instead. ${loading ?? ""}`.trim();
    return {
      result: { ok: true, path: now, message },
      shown: { caption: { verb: "Go", name: now } },
    };
  }
  // It may yet arrive.
  if (isLoading && !blockedOrigin) return { isUnanswered: true };
  return {
    result: { ok: false, message: `The app stayed at ${now}.` },
    shown: { problems: [{ code: blockedOrigin ? "screenOtherSite" : "routeStayed" }] },
  };
}

/** The app's `path` is in the offer of its newest render. */
function pathIn({ registry }: Chat): string {
  const offer = registry.offers().find(({ kind }) => kind === "routes") as LoadedOffer | undefined;
  return (offer?.state()?.state.value as { path: string } | undefined)?.path ?? currentPath();
}
