// Whether a path is one of the app's routes. It does no I/O.

export interface Route {
  /** Such as `/items/:id`, `/docs/*` or `/items?status=:status`. */
  path: string;
  description?: string;
}

const BASE = "https://app.invalid";
/** A parameter as React Router, TanStack Router, Next.js, FastAPI or Django writes it. */
const PARAMETER = /^([:$]\w+|\[\w+\]|\{\w+\}|<[\w:]+>)$/;

/** The route that a path fits best: `/items/new` comes before `/items/:id`. */
export function routeAt(routes: readonly Route[], pathname: string): Route | undefined {
  const openParts = ({ path }: Route) =>
    segmentsOf(path).filter((it) => it === "*" || PARAMETER.test(it)).length;
  return routes
    .filter(({ path }) => fits(segmentsOf(path), segmentsOf(pathname)))
    .sort((one, other) => openParts(one) - openParts(other))[0];
}

/** The path as the router is to get it, or nothing unless it is a listed route and can mean no other. */
export function listedPath(routes: readonly Route[], given: string): string | undefined {
  if (!/^\/(?!\/)/.test(given) || /[\\\p{Cc}]/u.test(given)) return undefined;
  const segments = segmentsOf(given);
  if (segments.some((it) => /^\.{0,2}$|[/\\%]/.test(it) || PARAMETER.test(it))) return undefined;
  const { pathname, search, searchParams } = new URL(given, BASE);
  const takesQuery = ({ path }: Route) =>
    [...searchParams.keys()].every((key) => new URL(path, BASE).searchParams.has(key));
  return routeAt(routes.filter(takesQuery), pathname) && pathname + search;
}

function fits(pattern: string[], segments: string[]): boolean {
  const hasRest = pattern.at(-1) === "*";
  const fixed = hasRest ? pattern.slice(0, -1) : pattern;
  return (
    (hasRest ? segments.length >= fixed.length : segments.length === fixed.length) &&
    fixed.every((part, at) => PARAMETER.test(part) || part === segments[at])
  );
}

function segmentsOf(path: string): string[] {
  const [, ...segments] = path.replace(/\/?([?#].*)?$/s, "").split("/");
  return segments.map((segment) => {
    try {
      return decodeURIComponent(segment);
    } catch {
      // Its "%" then has it refused.
      return segment;
    }
  });
}
