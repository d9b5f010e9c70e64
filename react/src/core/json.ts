// The endpoint refuses a body nested deeper than 128, and a stored result would repeat that for ever.
const MAX_DEPTH = 64;
// A densely linked graph has far more paths than objects, and walking them all would hang the tab.
const MAX_OBJECTS = 500_000;

/** A copy of any value that survives `JSON.stringify`, and that later mutation cannot change. */
export function toJson(root: unknown, writeDate?: (date: Date) => string): unknown {
  const ancestors: unknown[] = [];
  let objects = 0;

  function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
    // By now `value` is a date's own JSON.
    if (writeDate && typeof value === "string" && this[key] instanceof Date)
      return writeDate(this[key]);
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (++objects > MAX_OBJECTS) throw new Error("it is too large");
    while (ancestors.length > 0 && ancestors.at(-1) !== this) ancestors.pop();
    if (ancestors.includes(value)) return "[Circular]";
    if (ancestors.length > MAX_DEPTH) return "[Too deep]";
    if (value instanceof EventTarget) return String(value);
    const plain = toPlain(value);
    ancestors.push(value);
    if (plain !== value) ancestors.push(plain);
    return plain;
  }

  try {
    return JSON.parse(JSON.stringify(root, replace) ?? "null");
  } catch (error) {
    return `[Not JSON: ${messageOf(error)}]`;
  }
}

function toPlain(value: object): object {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Error) return { error: value.message };
  return value;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Never one that it inherits, such as `constructor`. */
export function ownMember(value: unknown, key: string): unknown {
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return has ? (value as Record<string, unknown>)[key] : undefined;
}

/** What a thrown value says, whether or not it is an `Error`. */
export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null)?.message ?? error;
  return typeof message === "string" ? message : JSON.stringify(toJson(message));
}

export function toError(cause: unknown): Error {
  return cause instanceof Error ? cause : new Error(messageOf(cause), { cause });
}
