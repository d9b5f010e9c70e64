// Waits until a page has answered a press or a change of route, and tells what was seen of that.
import { isInChat } from "../core/dom.js";
import { type Write, watchRequests, wrap } from "../core/requests.js";
import { isVisible } from "../core/visibility.js";

/** How long the page gets, by what it shows of its work. A poll or a ticker never ends. */
export const LONGEST_MS = { writing: 15_000, loading: 5000, changing: 1000, leaving: 20_000 };
const QUIET_MS = 120;
const CHECK_MS = 20;
const BUSY = "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])";
const LOADING = /^\s*(loading|please wait|saving|searching)\b.{0,30}$/i;

export interface Aftermath {
  /** The browser has begun to load another document. */
  isLeaving: boolean;
  isDownloading?: boolean;
  /** The origin that the page tried to go to, and was kept from. */
  blockedOrigin?: string;
  /** It asked for another window, which the chat cannot follow into. */
  opensWindow?: boolean;
  /** The user said no to the app's own `confirm()`. */
  wasDeclined?: boolean;
  writes: Write[];
}

export type View = Window & typeof globalThis & { navigation?: EventTarget };
export type NavigateEvent = Event & {
  navigationType: "push" | "replace" | "reload" | "traverse";
  userInitiated: boolean;
  formData: FormData | null;
  destination: { url: string; sameDocument: boolean };
  downloadRequest: string | null;
};

/** It sees each act, and the page's time to answer does not run while it waits. */
interface Supervisor {
  around(act: () => Promise<void>, writes: Write[]): Promise<void>;
  isWaiting(): boolean;
}

let supervisor: Supervisor | undefined;

export function superviseActs(signal: AbortSignal, given: Supervisor): void {
  supervisor = given;
  signal.addEventListener("abort", () => {
    if (supervisor === given) supervisor = undefined;
  });
}

/** Until this time, a page load that we began is expected to end this page. */
let leavingUntil = 0;

/** The turn must go on from the next page. A download, or a user who stays, leaves it to this one. */
export async function pageStays(): Promise<void> {
  while (performance.now() < leavingUntil) await pause();
}

/**
 * A page that unloads can record no result, so this resolves as soon as one begins to. `view` is the
 * window that is acted on, which may be a frame's.
 */
export async function settleAfter(
  act: () => unknown,
  rendered: () => Promise<void>,
  view: Window = window,
): Promise<Aftermath> {
  const watching = new AbortController();
  const { signal } = watching;
  const requests = watchRequests(signal);
  const seen: Aftermath = { isLeaving: false, writes: requests.writes };
  const left = new Promise<void>((resolve) => {
    onLeaving(window, signal, () => {
      seen.isLeaving = true;
      expectNextPage();
      resolve();
    });
  });
  for (const each of new Set([window, view])) guard(each as View, seen, signal);
  const activity = watchActivity(view, signal);

  async function settle(): Promise<void> {
    const run = async (): Promise<void> => {
      await act();
      await rendered();
    };
    await (supervisor?.around(run, requests.writes) ?? run());
    let start = performance.now();
    let workedAt = start;
    for (let now = start; !signal.aborted; now = performance.now()) {
      if (supervisor?.isWaiting()) start = workedAt = now;
      const isWriting = requests.writes.some(({ status }) => status === undefined);
      const isLoading = requests.reads > 0 || activity.isBusy();
      if (
        (isWriting && now - start < LONGEST_MS.writing) ||
        (isLoading && now - start < LONGEST_MS.loading)
      )
        workedAt = now;
      const changedAt = Math.min(activity.changedAt(), workedAt + LONGEST_MS.changing);
      if (now - Math.max(workedAt, changedAt) >= QUIET_MS) return;
      await pause();
    }
  }

  try {
    await Promise.race([settle(), left]);
    return seen;
  } finally {
    watching.abort();
  }
}

function onLeaving(view: View, signal: AbortSignal, listener: () => void): void {
  view.addEventListener("beforeunload", listener, { signal });
  // Safari on iOS has no `beforeunload`.
  const onNavigate = (event: Event): void => {
    const { destination, downloadRequest } = event as NavigateEvent;
    if (destination.sameDocument || downloadRequest !== null) return;
    const before = view.location.href;
    // A later listener may cancel it, or turn it into a change of route.
    setTimeout(() => event.defaultPrevented || view.location.href !== before || listener());
  };
  view.navigation?.addEventListener("navigate", onNavigate, { signal });
}

function expectNextPage(): void {
  leavingUntil = performance.now() + LONGEST_MS.leaving;
  const stay = (): void => {
    leavingUntil = 0;
  };
  addEventListener("pageshow", stay, { once: true });
  (window as View).navigation?.addEventListener("navigateerror", stay, { once: true });
}

/** Keeps the browser on this origin, and notes what else stops an act. */
function guard(view: View, seen: Aftermath, signal: AbortSignal): void {
  let hasClicked = false;
  function isBlocked(address: string | URL): boolean {
    const { origin, protocol } = new URL(address, view.document.baseURI);
    if (origin === location.origin || protocol === "about:") return false;
    seen.blockedOrigin = origin === "null" ? protocol : origin;
    return true;
  }
  const onNavigate = (event: Event): void => {
    const { destination, userInitiated, downloadRequest } = event as NavigateEvent;
    // Chrome says that the user began any submit by a button, a script's too.
    if (userInitiated && hasClicked) return;
    const isDownload = downloadRequest !== null;
    const isPagesOwn = isDownload && destination.url.startsWith("data:");
    if (!isPagesOwn && event.cancelable && isBlocked(destination.url)) event.preventDefault();
    else if (isDownload) seen.isDownloading = true;
  };
  // A link that opens a new tab causes no `navigate` in this one, and a script's is often in no document.
  const leadsAway = (it: unknown): boolean =>
    it instanceof view.HTMLAnchorElement && /^https?:/.test(it.protocol) && isBlocked(it.href);
  const onClick = (event: Event): void => {
    hasClicked = event.isTrusted;
    if (!hasClicked && event.composedPath().some(leadsAway)) event.preventDefault();
  };
  view.addEventListener("click", onClick, { capture: true, signal });
  wrap(
    view.HTMLElement.prototype,
    "click",
    signal,
    (click) =>
      function (this: HTMLElement) {
        if (signal.aborted || !leadsAway(this)) click.call(this);
      },
  );
  view.navigation?.addEventListener("navigate", onNavigate, { signal });
  wrap(view, "open", signal, (open) => (address, target, features) => {
    if (address && isBlocked(address)) return null;
    const opened = open.call(view, address, target, features);
    if (opened?.top !== window.top) seen.opensWindow = true;
    return opened;
  });
  wrap(view, "confirm", signal, (confirm) => (message) => {
    const isConfirmed = confirm.call(view, message);
    seen.wasDeclined = !isConfirmed;
    return isConfirmed;
  });
}

/** What shows that the page is still at work, of all that began after this call. */
function watchActivity(view: Window, signal: AbortSignal) {
  const page = view.document;
  const busyParts = () =>
    [...page.querySelectorAll(BUSY)].filter((it) => isVisible(it) && !isInChat(it));
  const wasBusy = new Set(busyParts());
  const notices = new Set<Node>();
  let changedAt = 0;
  let isFrameLoading = false;

  const observer = new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      const element = target.nodeType === Node.ELEMENT_NODE ? target : target.parentElement;
      if (isInChat(element as Element | null)) continue;
      changedAt = performance.now();
      for (const node of addedNodes[0] ? addedNodes : [target]) notices.add(node);
    }
  });
  observer.observe(page, { subtree: true, childList: true, characterData: true });
  signal.addEventListener("abort", () => observer.disconnect());
  if (view !== window) {
    onLeaving(view as View, signal, () => (isFrameLoading = true));
    view.frameElement?.addEventListener("load", () => (isFrameLoading = false), { signal });
  }

  function saysLoading(): boolean {
    const texts = [...notices].flatMap(textsIn).filter(({ data }) => LOADING.test(data));
    notices.clear();
    for (const text of texts)
      if (text.parentElement && isVisible(text.parentElement)) notices.add(text);
    return notices.size > 0;
  }

  return {
    // What is still fading in cannot be read yet.
    changedAt: () => (page.getAnimations?.().some(willEnd) ? performance.now() : changedAt),
    isBusy: () => isFrameLoading || saysLoading() || busyParts().some((it) => !wasBusy.has(it)),
  };
}

function willEnd({ playState, effect }: Animation): boolean {
  const endsAt = Number(effect?.getComputedTiming().endTime);
  return playState === "running" && endsAt <= LONGEST_MS.changing;
}

function textsIn(root: Node): Text[] {
  const texts = document.createNodeIterator(root, NodeFilter.SHOW_TEXT);
  const found: Text[] = [];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) found.push(text as Text);
  return found;
}

export function pause(ms = CHECK_MS): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Where the user is. A query may hold a token, so it is left out. */
export function currentPath(): string {
  const { pathname, hash } = location;
  return hash.startsWith("#/") ? pathname + hash.replace(/\?.*/, "") : pathname;
}
