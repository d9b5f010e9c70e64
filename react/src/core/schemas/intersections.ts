import { isRecord } from "../json.js";
import { type JsonSchema, targetOf, walk } from "./json-schema.js";

// Unions multiply, and recursive members never end. Past these, the page alone checks the value.
const MOST_MERGES = 1_000;
const DEEPEST = 6;

/**
 * Closed objects in an `allOf` refuse each other's keys, so they are merged into one, in place.
 * The result accepts all that the intersection does, and sometimes more.
 */
export function mergeIntersections(root: JsonSchema): void {
  const clashes = ({ allOf }: JsonSchema): boolean =>
    schemasIn(allOf).length > 1 &&
    walk({ allOf }, root).some((node) => node.additionalProperties === false);
  // The innermost come first. A merge shares its members' fields, so it sees later changes too.
  for (const [at, node] of walk(root).filter(clashes).reverse().entries()) {
    let merged = new Merger(root).merge(schemasIn(node.allOf), 0);
    if (walk(merged).includes(node)) {
      // It is one of its own fields, which JSON can say only with a reference.
      root.definitions = { ...(root.definitions as object), [`__merged${at}`]: merged };
      merged = { allOf: [{ $ref: `#/definitions/__merged${at}` }] };
    }
    delete node.allOf;
    Object.assign(node, { ...merged, ...node });
  }
}

class Merger {
  readonly #root: JsonSchema;
  #merges = 0;

  constructor(root: JsonSchema) {
    this.#root = root;
  }

  merge(schemas: JsonSchema[], depth: number): JsonSchema {
    if (schemas.length < 2) return schemas[0] ?? {};
    if (depth > DEEPEST || ++this.#merges > MOST_MERGES) return {};
    const members = schemas.flatMap((schema) => this.#membersOf(schema, []));

    const union = members.find(({ anyOf, oneOf }) => anyOf ?? oneOf);
    if (union) {
      const others = members.filter((member) => member !== union);
      const branches = schemasIn(union.anyOf ?? union.oneOf);
      return { anyOf: branches.map((branch) => this.merge([...others, branch], depth)) };
    }

    // Any one member's rule is a rule of the whole, except for what lies inside an object or array.
    const merged: JsonSchema = Object.assign({}, ...members);
    for (const key of ["$schema", "$id", "id", "$defs", "definitions"]) delete merged[key];
    const items = members.map((member) => member.items).filter(Boolean);
    if (items.length > 1) {
      merged.items = items.every(isRecord) ? this.merge(items, depth + 1) : {};
      delete merged.additionalItems;
    }
    if (merged.type !== "object") return merged;
    const { propertyNames: _names, patternProperties: _patterns, ...rest } = merged;
    return { ...rest, ...this.#mergeObjects(members, depth + 1) };
  }

  #mergeObjects(objects: JsonSchema[], depth: number): JsonSchema {
    const fields = objects.map(({ properties }) => new Map(Object.entries(properties ?? {})));
    const names = [...new Set(fields.flatMap((named) => [...named.keys()]))];
    const properties = names.map((name) => {
      const rules = objects.map(
        (object, at) => fields[at]?.get(name) ?? object.additionalProperties,
      );
      const stated = schemasIn(rules).filter((rule) => Object.keys(rule).length > 0);
      return [name, this.merge(stated, depth)];
    });
    const required = [...new Set(objects.flatMap((object) => object.required ?? []))];
    const others = objects.map((object) => object.additionalProperties);
    const isClosed = others.every((other) => other === false);
    return {
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      additionalProperties: isClosed ? false : this.merge(schemasIn(others), depth),
    };
  }

  /** A schema as a flat list of rules, with its reference and its own `allOf` opened. */
  #membersOf(schema: JsonSchema, open: JsonSchema[]): JsonSchema[] {
    if (open.includes(schema)) return [];
    const { $ref: _reference, allOf, ...own } = schema;
    const inner = schemasIn([targetOf(schema, this.#root), ...schemasIn(allOf)]);
    const members = inner.flatMap((member) => this.#membersOf(member, [...open, schema]));
    const onlyWraps = inner.length > 0 && !(own.type ?? own.anyOf ?? own.oneOf);
    return onlyWraps ? members : [...members, own];
  }
}

function schemasIn(list: unknown): JsonSchema[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}
