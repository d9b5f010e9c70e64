// An intersection's members are left open to each other's keys, so the endpoint cannot refuse a key
// that none of them lists, and the schema's library would drop it.
import { isRecord, ownMember } from "../json.js";
import { isIntersection, type JsonSchema, targetOf } from "./json-schema.js";

/** The paths of the keys inside an intersection that none of its members lists. */
export function unlistedKeys(root: JsonSchema, input: unknown): string[][] {
  function visit(schemas: unknown[], value: unknown, wasInside: boolean): string[][] {
    if (typeof value !== "object" || value === null) return [];
    const nodes = new Set(schemas.map((it) => (isRecord(it) ? it : {})));
    for (const node of nodes) for (const inner of membersOf(node, root)) nodes.add(inner);
    const type = Array.isArray(value) ? "array" : "object";
    const takers = [...nodes].filter(
      (node) =>
        !membersOf(node, root)[0] &&
        [node.type ?? type].flat().includes(type) &&
        !hasOtherTag(node, value),
    );
    if (!takers[0]) return [];
    const isInside = wasInside || [...nodes].some(isIntersection);
    return Object.entries(value).flatMap(([key, member]) => {
      const inner = takers.flatMap((node) => schemaAt(node, key) || []);
      if (inner.length === 0) return isInside ? [[key]] : [];
      return visit(inner, member, isInside).map((path) => [key, ...path]);
    });
  }
  return visit([root], input, false);
}

/** The schemas that stand for the same value as this one. */
function membersOf(node: JsonSchema, root: JsonSchema): JsonSchema[] {
  return [node.allOf, node.anyOf, node.oneOf, targetOf(node, root)].flat().filter(isRecord);
}

/** Whether this is an option of a union that the value has not chosen. */
function hasOtherTag({ properties }: JsonSchema, value: object): boolean {
  return Object.entries(value).some(([key, given]) => {
    const field = ownMember(properties, key);
    return isRecord(field) && "const" in field && !("default" in field) && field.const !== given;
  });
}

/** It is `true` for a key that may hold anything. */
function schemaAt(node: JsonSchema, key: string): unknown {
  const { type, items, properties, patternProperties, additionalItems } = node;
  if (!type || patternProperties) return true;
  if ([type].flat().includes("array"))
    return (Array.isArray(items) ? (items[Number(key)] ?? additionalItems) : items) ?? true;
  return ownMember(properties, key) ?? node.additionalProperties;
}
