import { isRecord, toJson } from "./json.js";

/** The same for values that are equal as JSON, whatever the order of their keys. */
export function jsonText(value: unknown): string {
  return JSON.stringify(toJson(value), (_, it: unknown) =>
    isRecord(it) ? Object.fromEntries(Object.entries(it).sort(byKey)) : it,
  );
}

export function isSameJson(one: unknown, other: unknown): boolean {
  return jsonText(one) === jsonText(other);
}

function byKey([one]: [string, unknown], [other]: [string, unknown]): number {
  return one < other ? -1 : 1;
}
