// Takes back a state update, unless the state has changed since.
import { jsonText } from "./json-text.js";
import type { Offer, Undo } from "./offer.js";
import type { Registration, Registry } from "./registry.js";
import { isChange, type Shown } from "./shown.js";

type StateOffer = Extract<Offer, { kind: "state" }>;

/** Called just before the update. `rendered` resolves once the page shows it. */
export function prepareStateUndo(
  registration: Registration,
  next: unknown,
  rendered: Promise<void>,
): { undo: Undo; undoAt?: number } {
  const offer = () => registration.get() as StateOffer | undefined;
  const before = offer()?.state.value;
  const text = jsonText(before);
  // `setValue` may keep the value in a form of its own, or only after a while.
  const kept = rendered.then(() => jsonText(offer()?.state.value));
  const undo = async () => {
    const afters = [await kept, jsonText(next)];
    // A store that changes its value in place has not kept the old one.
    return jsonText(before) === text && putBack(offer(), before, afters);
  };
  return { undo, undoAt: survivesAsJson(before) ? addressHash() : undefined };
}

/** The Undo of an update from before a reload, if its saved mark has what that takes. */
export function savedStateUndo(
  registry: Registry,
  toolName: string,
  { preview, undoAt }: Shown,
): Undo | undefined {
  // At another address, a state of the same name may be another record's.
  const isHere = () => undoAt === addressHash();
  if (!isChange(preview) || !isHere()) return undefined;
  return () => {
    const offer = registry
      .offers()
      .filter((it) => it.kind === "state")
      .find(({ tools }) => tools()[0]?.name === toolName);
    return isHere() && putBack(offer, structuredClone(preview.before), [jsonText(preview.after)]);
  };
}

async function putBack(offer: StateOffer | undefined, before: unknown, afters: string[]) {
  const [tool] = offer?.tools() ?? [];
  if (!tool) return false;
  const now = jsonText(offer?.state.value);
  if (!afters.includes(now)) return now === jsonText(before);
  await tool.handler?.(before);
  return true;
}

/** A `Date` or a `Map` would come back from a saved chat as something else. */
function survivesAsJson(value: unknown, depth = 32): boolean {
  if (value === null || typeof value !== "object") {
    return value === null || /string|boolean/.test(typeof value) || Number.isFinite(value);
  }
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && depth > 0 && Object.values(value).every((it) => survivesAsJson(it, depth - 1));
}

/** The address itself may hold a token, which must not be saved. */
function addressHash(): number {
  let hash = 0;
  for (const character of globalThis.location?.href ?? "") {
    hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
  }
  return hash;
}
