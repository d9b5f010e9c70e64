// The endpoint refuses a body nested deeper than 128, and a stored result would repeat that for ever.
const MAX_DEPTH = 64;
// A densely linked graph has far more paths than objects, and walking them all would hang the tab.
const MAX_OBJECTS = 500_000;
// The endpoint summarises a chat at half of what a request may hold, so one turn must fit in the rest.
const MAX_CHARACTERS_IN_A_TURN = 2_000_000;
const MAX_OBJECTS_IN_A_TURN = 50_000;
const CHARACTERS_KEPT = 16_000;

/** A copy of any value that survives `JSON.stringify`, and that later mutation cannot change. */
export function toJson(root: unknown): unknown {
  const ancestors: unknown[] = [];
  let objects = 0;

  function replace(this: unknown, _key: string, value: unknown): unknown {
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

/**
 * A JSON result, cut if it does not fit beside the other calls of its turn. Results that are too
 * large to post would have every later request of their chat refused too.
 */
export function toResult(result: unknown, calls: unknown[]): unknown {
  const text = typeof result === "string" ? result : JSON.stringify(result);
  if (text.length <= CHARACTERS_KEPT) return result;
  const turn = JSON.stringify([result, calls]);
  const fits =
    turn.length <= MAX_CHARACTERS_IN_A_TURN && turn.split(/[[{]/).length <= MAX_OBJECTS_IN_A_TURN;
  if (fits) return result;
  return `${text.slice(0, CHARACTERS_KEPT)}\n[Cut here: the result is too large, at ${text.length} characters. Ask for less.]`;
}
