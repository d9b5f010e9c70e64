import * as z from "zod/v4/core";

/** Gives what takes a schema's place, or nothing to keep it. `next` rewrites a schema inside it. */
export type Rule = (node: z.$ZodTypes, next: Next) => z.$ZodType | undefined;
export type Next = (node: z.$ZodType) => z.$ZodType;

/** The fields of a definition that hold one schema, and those that hold a list of them. */
const ONE = "innerType element catchall keyType valueType left right rest".split(" ");
const MANY = ["options", "items"];

const metadata = new WeakMap<z.$ZodType, z.GlobalMeta | undefined>();

/** A copy with the rule applied throughout, or the schema itself if the rule changes nothing. */
export function rewrite(root: z.$ZodType, rule: Rule): z.$ZodType {
  if (!nodesOf(root).some((node) => rule(node, (inner) => inner))) return root;
  const done = new Map<z.$ZodType, z.$ZodType>();
  const next: Next = (node) => {
    let result = done.get(node);
    if (!result) {
      result = rule(node as z.$ZodTypes, next) ?? withInner(node, next);
      done.set(node, result);
      const meta = metaOf(node);
      if (meta && result !== node) withMeta(result, meta);
    }
    return result;
  };
  return next(root);
}

/** A schema and all that it checks its input with. What a pipe does afterwards is left out. */
export function nodesOf(root: z.$ZodType): z.$ZodTypes[] {
  const nodes = new Set([root]);
  for (const node of nodes) for (const inner of innerOf(node)) nodes.add(inner);
  return [...nodes] as z.$ZodTypes[];
}

export function innerOf(node: z.$ZodType): z.$ZodType[] {
  if (node instanceof z.$ZodLazy) return [node._zod.innerType];
  const { def } = (node as z.$ZodTypes)._zod;
  const shape = def.type === "object" ? Object.values(def.shape) : [];
  return [...shape, ...innerFields(node).flatMap(([, inner]) => inner)];
}

function innerFields(node: z.$ZodType): [string, z.$ZodType | z.$ZodType[]][] {
  const def = node._zod.def as unknown as Record<string, z.$ZodType | z.$ZodType[] | undefined>;
  const keys = node instanceof z.$ZodPipe ? [isPreprocess(node) ? "out" : "in"] : [...ONE, ...MANY];
  return keys.flatMap((key) => (def[key] ? [[key, def[key]]] : []));
}

/** A copy with the schemas directly inside it rewritten. */
export function withInner(node: z.$ZodType, next: Next): z.$ZodType {
  // A cycle passes through a lazy schema or an object's shape, so those two are read late.
  if (node instanceof z.$ZodLazy) {
    const { checks } = node._zod.def;
    return new z.$ZodLazy({ type: "lazy", checks, getter: () => next(node._zod.innerType) });
  }
  const changes: Record<string, unknown> = {};
  for (const [key, inner] of innerFields(node)) {
    changes[key] = Array.isArray(inner) ? inner.map((item) => next(item)) : next(inner);
  }
  if (node instanceof z.$ZodObject) {
    const fields = Object.entries(node._zod.def.shape).map(([key, field]) => [
      key,
      { enumerable: true, get: () => next(field) },
    ]);
    changes.shape = Object.defineProperties({}, Object.fromEntries(fields));
  }
  return Object.keys(changes).length > 0 ? withFields(node, changes) : node;
}

export function withFields(node: z.$ZodType, changes: object): z.$ZodType {
  // Spreading would call the getter of a default, and keep that one value for good.
  return z.clone(node, z.util.mergeDefs(node._zod.def, changes));
}

export function metaOf(node: z.$ZodType): z.GlobalMeta | undefined {
  return metadata.get(node) ?? z.globalRegistry.get(node);
}

/** Only for a schema made here. The app's own registry is never written. */
export function withMeta(node: z.$ZodType, meta: z.GlobalMeta): z.$ZodType {
  metadata.set(node, { ...metaOf(node), ...meta });
  return node;
}

export function isPreprocess(node: z.$ZodType): boolean {
  return node instanceof z.$ZodPipe && node._zod.def.in._zod.def.type === "transform";
}

/** A format such as `z.email()` is its own first check. */
export function checksOf(node: z.$ZodType): z.$ZodChecks[] {
  const own = node._zod.traits.has("$ZodCheck") ? [node] : [];
  return [...own, ...(node._zod.def.checks ?? [])] as z.$ZodChecks[];
}

export function coerces(node: z.$ZodType): boolean {
  return Boolean((node._zod.def as { coerce?: boolean }).coerce);
}

/** The class of a `z.instanceof()`. */
export function classOf(node: z.$ZodType): { name: string } | undefined {
  return node._zod.bag.Class as { name: string } | undefined;
}

export const anything = (): z.$ZodType => new z.$ZodUnknown({ type: "unknown" });

export const string = (checks: unknown[] = [], coerce = false): z.$ZodType =>
  new z.$ZodString({ type: "string", checks: checks as z.$ZodCheck<string>[], coerce });

export const optional = (innerType: z.$ZodType): z.$ZodType =>
  new z.$ZodOptional({ type: "optional", innerType });

export const union = (options: readonly z.$ZodType[]): z.$ZodType =>
  new z.$ZodUnion({ type: "union", options });
