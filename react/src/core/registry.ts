import { Cell } from "./cell.js";
import type { Offer, Tool } from "./offer.js";
import { warn } from "./warn.js";

/** One mounted hook: its newest offer, or `undefined` once it has unmounted. */
export type Registration = Cell<Offer | undefined>;

/** Everything that the page offers now. Requests read it; nothing renders from it. */
export class Registry {
  readonly #registrations = new Set<Registration>();

  add(offer: Offer): Registration {
    const registration: Registration = new Cell<Offer | undefined>(offer);
    this.#registrations.add(registration);
    const loading = load(offer);
    // Mounting stays linear in production, where nobody reads the warning.
    if (process.env.NODE_ENV !== "production") {
      const check = (): void => warnOfClashes(registration, this.#registrations);
      if (loading) void loading.then(check);
      else check();
    }
    return registration;
  }

  /** Resolves once every offer's code has arrived or failed to. The next call tries again. */
  async loaded(): Promise<void> {
    await Promise.all(this.offers().map(load));
  }

  remove(registration: Registration): void {
    this.#registrations.delete(registration);
    registration.set(undefined);
  }

  /** The offers that count, oldest first. */
  offers(): Offer[] {
    return this.#winners().map(({ offer }) => offer);
  }

  tools(): Map<string, { tool: Tool; registration: Registration }> {
    return new Map(
      this.#winners().flatMap(({ offer, registration }) =>
        offer.tools().map((tool) => [tool.name, { tool, registration }] as const),
      ),
    );
  }

  #winners(): { offer: Offer; registration: Registration }[] {
    const byName = new Map<string, { offer: Offer; registration: Registration }>();
    for (const registration of this.#registrations) {
      const offer = registration.get();
      if (!offer) continue;
      const key = `${offer.kind} ${offer.name}`;
      byName.delete(key);
      byName.set(key, { offer, registration });
    }
    return [...byName.values()];
  }
}

function load(offer: Offer): Promise<void> | undefined {
  if (!("load" in offer)) return undefined;
  return offer.load().catch((error: unknown) => {
    console.error(
      `[agentickit-pai] The tools of the ${offer.kind} "${offer.name}" did not load.`,
      error,
    );
  });
}

function warnOfClashes(added: Registration, all: Set<Registration>): void {
  const offer = added.get();
  if (!offer) return;
  const others = [...all].flatMap((other) => (other === added ? [] : (other.get() ?? [])));
  const taken = new Set(others.flatMap((other) => other.tools().map(({ name }) => name)));
  const clashes = others.some(({ kind, name }) => kind === offer.kind && name === offer.name)
    ? [offer]
    : offer.tools().filter(({ name }) => taken.has(name));
  for (const { name } of clashes) {
    warn(`"${name}" is registered twice. The newer one is used until it unmounts.`);
  }
}
