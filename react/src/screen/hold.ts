// Markup cannot say what a script will do. So while an act that nobody was asked about runs, the page's
// writes wait for a question, and a page load waits for those and for a look at where it leads.
import { isInChat, targetOf } from "../core/dom.js";
import type { Ask, Report } from "../core/offer.js";
import { type Write, wrap } from "../core/requests.js";
import {
  LONGEST_MS,
  type NavigateEvent,
  pause,
  superviseActs,
  type View,
} from "../navigation/settle.js";
import { interceptWrites } from "./intercept.js";
import { destinationOf } from "./redirects.js";
import { refused } from "./reports.js";

/** A field that saves itself often waits for a pause in the typing. */
const LONGEST_DEBOUNCE_MS = 3000;

interface Unasked {
  /** It says what the act is. */
  preview: object;
  elements: HTMLElement[];
  /** The id of the user's message. A request that has it is the app saving the chat. */
  turn: string | undefined;
}

export async function holdingWrites(
  { preview, ...about }: Unasked,
  ask: Ask,
  act: () => Promise<Report>,
): Promise<Report> {
  const hold = new Hold(about, (sends, signal) =>
    ask({ label: "screenSends", preview: () => ({ ...preview, sends: sends() }), signal }),
  );
  try {
    const report = await act();
    if (await hold.isRefused()) {
      // A later save of the page's would take along what was filled in.
      if (!hold.isOver) await report.undo?.();
      return refused("screenNotSent");
    }
    return hold.leadsAway ? refused("screenOtherSite") : report;
  } finally {
    hold.end();
  }
}

type AskAbout = (sends: () => string[], signal: AbortSignal) => Promise<boolean>;

class Hold {
  leadsAway = false;
  /** What the page does once the user has used it, or while it unloads, is not the act's. */
  isOver = false;

  readonly #ask: AskAbout;
  readonly #ended = new AbortController();
  readonly #left = new AbortController();
  readonly #views = viewsIn(window as View);
  readonly #sends = new Set<string>();
  /** The timers that the act began, the question, and the page load that waits. */
  readonly #pending = new Set<unknown>();
  /** One answer covers the rest of the act, as it would have had it come first. */
  #answer: Promise<boolean> | undefined;
  #isAllowed = false;
  #isActing = false;
  #writes: Write[] = [];
  #checked: string | undefined;

  constructor({ elements, turn }: Omit<Unasked, "preview">, ask: AskAbout) {
    this.#ask = ask;
    const { signal } = this.#ended;
    const options = { capture: true, signal };
    const roots = elements.map((it) => it.getRootNode()).filter((it) => "host" in it);
    for (const view of this.#views) {
      interceptWrites(view, roots, signal, (method, url, body) =>
        turn && typeof body === "string" && body.includes(turn)
          ? undefined
          : this.#onWrite(method, url),
      );
      this.#watchTimers(view, signal);
      for (const type of ["pointerdown", "keydown"])
        view.addEventListener(type, (event) => this.#onInput(event), options);
      const onNavigate = (event: Event) => this.#onNavigate(view, event as NavigateEvent);
      view.navigation?.addEventListener("navigate", onNavigate, { signal });
    }
    const onLeaving = (): void => {
      this.isOver = true;
      this.#left.abort();
    };
    addEventListener("beforeunload", onLeaving, options);
    superviseActs(signal, {
      isWaiting: () => this.#pending.size > 0,
      around: async (act, writes) => {
        this.#writes = writes;
        this.#isActing = true;
        await act().finally(() => (this.#isActing = false));
      },
    });
  }

  async isRefused(): Promise<boolean> {
    return (await this.#answer) === false;
  }

  end(): void {
    this.#left.abort();
    this.#ended.abort();
  }

  #onWrite(method: string, url: URL): Promise<boolean> | undefined {
    if (this.#isAllowed || this.isOver) return undefined;
    // A query may hold a token.
    this.#sends.add(`${method} ${url.origin === location.origin ? "" : url.host}${url.pathname}`);
    this.#answer ??= this.#waitFor(this.#askUser());
    return this.#answer;
  }

  async #askUser(): Promise<boolean> {
    // The act's other writes join the question, and no question opens in the middle of the app's render.
    await new Promise((resolve) => setTimeout(resolve));
    this.#isAllowed = await this.#ask(() => [...this.#sends], this.#left.signal);
    // The answer may be a click on the app's own question, and a retry must still be refused.
    this.isOver = this.#left.signal.aborted;
    return this.#isAllowed;
  }

  #onInput(event: Event): void {
    if (event.isTrusted && !isInChat(targetOf(event))) this.isOver = true;
  }

  #onNavigate(view: View, event: NavigateEvent): void {
    const { destination, navigationType, downloadRequest, formData } = event;
    const { url, sameDocument } = destination;
    if (this.#isAllowed || this.isOver || url === this.#checked || !event.cancelable) return;
    if (sameDocument || downloadRequest !== null || navigationType === "traverse") return;
    if (new URL(url).origin !== location.origin) return;
    event.preventDefault();
    // Its form is one that was not watched, and cannot be submitted again from here.
    if (formData) this.#answer ??= Promise.resolve(false);
    const load = async (): Promise<void> => {
      const isAllowed = await this.#answer;
      if (isAllowed === false || formData) return;
      if (isAllowed) await this.#answered();
      const to = isAllowed ? { url, kind: "page" } : await destinationOf(url);
      this.#checked = to?.url;
      this.leadsAway = !to;
      if (!to || (await this.isRefused()) || this.#left.signal.aborted) return;
      if (to.kind === "file") download(view, to.url);
      else if (to.kind === "nothing") view.fetch(to.url).catch(() => {});
      else if (navigationType === "reload") view.location.reload();
      else view.location[navigationType === "push" ? "assign" : "replace"](to.url);
    };
    void this.#waitFor(load());
  }

  /** The next page would abort the writes that have just been let through. */
  async #answered(): Promise<void> {
    const end = performance.now() + LONGEST_MS.writing;
    do await pause();
    while (this.#writes.some(({ status }) => status === undefined) && performance.now() < end);
  }

  #watchTimers(view: View, signal: AbortSignal): void {
    const { setTimeout, clearTimeout } = view as Window;
    const ends = new Map<number | undefined, () => void>();
    wrap(view as Window, "setTimeout", signal, () => (handler, ms = 0, ...args) => {
      const timer = setTimeout.call(view, handler, ms, ...args);
      if (!this.#isActing || ms > LONGEST_DEBOUNCE_MS) return timer;
      const end = (): void => void this.#pending.delete(end);
      this.#pending.add(end);
      ends.set(timer, end);
      // A frame's timers go with its page, so this one is the window's.
      setTimeout.call(window, end, ms);
      return timer;
    });
    wrap(view as Window, "clearTimeout", signal, () => (timer) => {
      ends.get(timer)?.();
      clearTimeout.call(view, timer);
    });
  }

  #waitFor<Result>(work: Promise<Result>): Promise<Result> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }
}

function download({ document }: View, href: string): void {
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

/** A window and the frames of this origin inside it. */
function viewsIn(view: View): View[] {
  const frames = [...view.document.querySelectorAll("iframe")];
  return [
    view,
    ...frames.flatMap((it) => (it.contentDocument ? viewsIn(it.contentWindow as View) : [])),
  ];
}
