// A page that seemed to be leaving may stay, as for a download, and a tool may never come back.
const LONGEST_WAIT_MS = 3000;
const CHECK_MS = 25;

/** Pauses a turn while one page gives way to the next, so that it goes on with that page's tools. */
export class PageChanges {
  #waits: { isOver: () => boolean; until: number }[] = [];

  constructor(ended: AbortSignal) {
    // A page's scripts register their tools as they load.
    this.waitFor(() => document.readyState === "complete");
    addEventListener("beforeunload", () => this.waitFor(() => false), { signal: ended });
  }

  waitFor(isOver: () => boolean): void {
    this.#waits.push({ isOver, until: performance.now() + LONGEST_WAIT_MS });
  }

  settled = async (): Promise<void> => {
    while (this.#isChanging()) await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
  };

  #isChanging(): boolean {
    this.#waits = this.#waits.filter(({ isOver, until }) => performance.now() < until && !isOver());
    return this.#waits.length > 0;
  }
}
