// Whether a path is one of the app's routes. It does no I/O.

export interface Route {
  /** Such as `/items/:id`, `/docs/*` or `/items?status=:status`. */
  path: string;
  description?: string;
}

const BASE = "https://app.invalid";
// These are written as in React Router, TanStack Router, Next.js, FastAPI or Django.
const PARAMETER = /^([:$][a-z_][\w-]*|\[[\w-]+\]|\{\w+(:\w+)?\}|<[\w:]+>)$/i;
const REST = /^(\*|\$|\[\[?\.{3}\w+\]\]?|\{\w+:path\}|<path:\w+>)$/;

/** The route that a path fits best: `/items/new` comes before `/items/:id`, and that before `/items/*`. */
export function routeAt(routes: readonly Route[], path: string): Route | undefined {
  const looseness = (route: Route) =>
    segmentsOf(route.path)
      .map((it) => (REST.test(it) ? 2 : Number(PARAMETER.test(it))))
      .join("");
  return routes
    .filter((route) => fits(segmentsOf(route.path), segmentsOf(path)))
    .sort((one, other) => looseness(one).localeCompare(looseness(other)))[0];
}

/** The path as the router is to get it, or nothing unless it is a listed route and can mean no other. */
export function listedPath(routes: readonly Route[], given: string): string | undefined {
  if (!/^\/(?!\/)/.test(given) || /[\\\p{Cc}]/u.test(given)) return undefined;
  // A server may decode a path once more, and Java's take "..;" for "..".
  const isOdd = (it: string) => /^\.{0,2}\s*(;|$)|[/\\\p{Cc}]|%[\da-f]{2}/iu.test(it);
  if (segmentsOf(given).some((it) => isOdd(it) || isOpen(it))) return undefined;
  const { pathname, search, searchParams } = new URL(given, BASE);
  const takesQuery = ({ path }: Route) => {
    const listed = new URL(path, BASE).searchParams;
    return [...searchParams].every(
      ([key, value]) =>
        !PARAMETER.test(value) &&
        listed.getAll(key).some((it) => it === value || it === "" || isOpen(it)),
    );
  };
  const route = routeAt(routes.filter(takesQuery), pathname);
  if (!route || !canDecode(pathname)) return undefined;
  if (REST.test(segmentsOf(route.path).at(-1) ?? "")) return pathname + search;
  // To many servers, a path with a last slash and one without are two pages.
  const slash = /^[^?#]*\/([?#]|$)/.test(route.path) ? "/" : "";
  return pathname.replace(/\/?$/, slash) + search;
}

export function isSamePage(one: string, other: string): boolean {
  return segmentsOf(one).join("/") === segmentsOf(other).join("/");
}

function fits(pattern: string[], segments: string[]): boolean {
  const hasRest = REST.test(pattern.at(-1) ?? "");
  const fixed = hasRest ? pattern.slice(0, -1) : pattern;
  return (
    (hasRest ? segments.length >= fixed.length : segments.length === fixed.length) &&
    fixed.every((part, at) => PARAMETER.test(part) || part === segments[at])
  );
}

function isOpen(segment: string): boolean {
  return PARAMETER.test(segment) || REST.test(segment);
}

function segmentsOf(path: string): string[] {
  const [, ...segments] = path.replace(/\/?([?#].*)?$/s, "").split("/");
  return segments.map((it) => (canDecode(it) ? decodeURIComponent(it) : it));
}

function canDecode(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
