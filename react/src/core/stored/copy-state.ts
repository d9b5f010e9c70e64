/**
 * - `current`: the page has all that the endpoint has.
 * - `stale`: the endpoint has, or may have, something that the page lacks.
 * - `loading`: the endpoint's copy is on its way, and a new message waits for it.
 * - `stopping`: a Stop is on its way, and a copy from before it would show the run as going on.
 */
type Name = "current" | "stale" | "loading" | "stopping";

/** How the page's copy of a stored chat stands to the endpoint's. */
export class CopyState {
  #state: { name: Name; done?: Promise<void>; next?: Name } = { name: "current" };
  #newest: object | undefined;

  is(name: Name): boolean {
    return this.#state.name === name;
  }

  /** While the copy is loading or stopping, this resolves when that is over. */
  get done(): Promise<void> | undefined {
    return this.#state.done;
  }

  markStale(): void {
    this.#mark("stale");
  }

  markCurrent(): void {
    this.#mark("current");
  }

  /** Afterwards the copy is stale, unless the work has marked it current. */
  during(name: "loading" | "stopping", work: Promise<unknown>): Promise<void> {
    const done = work.then(() => {
      if (this.#state.done === done) this.#state = { name: this.#state.next ?? "stale" };
    });
    this.#state = { name, done };
    return done;
  }

  /** Outdates every copy that has been asked for. The result tells whether this is still the newest. */
  supersede(): () => boolean {
    const request = {};
    this.#newest = request;
    return () => this.#newest === request;
  }

  #mark(name: Name): void {
    this.#state = this.#state.done ? { ...this.#state, next: name } : { name };
  }
}
