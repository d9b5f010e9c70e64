// A chat that fills a phone's screen looks like a page, so it gets a history entry for Back to
// leave. The entry is a copy of the page's own, and is known by its key in the Navigation API,
// because a router may replace its state at any time. A browser without that API gets no entry.

const STORAGE_KEY = "agentickit-pai:screen";
// A browser keeps no more entries than this.
const MOST_ENTRIES = 100;

interface Stored {
  /** The kind of panel that filled the screen when the page was left. */
  open?: string;
  /** The entries that were added, each as its key and URL. */
  entries: string[];
}

export interface Panel {
  kind: string;
  /** It still does while it gives way to a dialog of the app's. */
  fillsScreen: boolean;
  /** Whether the app decides when it is open. */
  isControlled: boolean;
  setOpen(open: boolean): void;
  onBack(): void;
}

// jsdom, where apps test their pages, has none either.
const navigation: Navigation | undefined = globalThis.navigation;
const panels = new Set<Panel>();
let adding: ReturnType<typeof setTimeout> | undefined;
let stored: Stored | undefined;
/** Whether the browser is moving between a page's entry and its copy, which the app must not see. */
let isHidden = false;
/** Whether that move only removes the entry of a chat that has closed. */
let isRemoving = false;
/** Whether the page has come to its URL since the user last acted. */
let hasArrived = navigation !== undefined;

// Listeners on a window run in the order of their arrival, so this one cannot wait for a render.
if (navigation) {
  addEventListener("popstate", (event) => {
    if (isHidden) event.stopImmediatePropagation();
    isHidden = false;
  });
  // A router that listened even earlier and blocks the move undoes it with `go(0)`, a reload.
  navigation.addEventListener("navigate", (event) => {
    if (isHidden && event.navigationType === "reload") event.preventDefault();
  });
  navigation.addEventListener("currententrychange", onEntryChange);
  for (const type of ["click", "keydown"]) addEventListener(type, () => (hasArrived = false), true);
}

/** Follows a panel, until the function that it returns is called. */
export function watch(panel: Panel): () => void {
  const { kind, fillsScreen, isControlled } = panel;
  // An app that opens the chat by its URL has an entry for it already.
  if (fillsScreen && isControlled && hasArrived) return () => {};
  panels.add(panel);
  if (fillsScreen || read().open === kind) write({ open: fillsScreen ? kind : undefined });
  addEntry();
  return () => panels.delete(panel);
}

/** Opens a panel if this page was loaded on its entry while it was open, as by a reload. */
export function restore(kind: string, open: () => void): void {
  if (read().open !== kind || (navigation && !isAdded(navigation.currentEntry))) return;
  hasArrived = false;
  open();
}

/** For a chat that the user closes. An app that closes it may be navigating, which this would cancel. */
export function removeEntry(): void {
  if (isRemoving || !isAdded(navigation?.currentEntry)) return;
  isRemoving = true;
  history.back();
}

export function addEntry(): void {
  if (!navigation?.currentEntry || !covering() || isAdded(navigation.currentEntry)) return;
  history.pushState(history.state, "");
  write({ entries: [...read().entries, nameOf(navigation.currentEntry)].slice(-MOST_ENTRIES) });
}

function onEntryChange({ from, navigationType }: NavigationCurrentEntryChangeEvent): void {
  const to = navigation?.currentEntry;
  const step = navigationType === "traverse" && to?.url === from.url ? to.index - from.index : 0;
  const isBack = step === -1 && isAdded(from);
  const isForward = step === 1 && isAdded(to);
  const wasRemoving = isRemoving;
  isRemoving = false;
  isHidden = isBack || isForward;
  if (to?.url !== from.url) hasArrived = true;
  const panel = covering();

  if (isBack && !wasRemoving) {
    // An entry that has outlived its chat must not cost the user a press.
    if (panel) panel.onBack();
    else history.back();
  } else if (isForward) {
    hasArrived = false;
    if (navigation?.canGoForward) history.forward();
    else [...panels].at(-1)?.setOpen(true);
  }
  // The app may move to another page under the chat. Its router finishes that move first.
  clearTimeout(adding);
  if (panel && (!isBack || wasRemoving)) adding = setTimeout(addEntry);
}

function covering(): Panel | undefined {
  return [...panels].findLast(({ fillsScreen }) => fillsScreen);
}

/** An entry whose URL the app has replaced is the app's. */
function nameOf({ key, url }: NavigationHistoryEntry): string {
  return `${key} ${url}`;
}

function isAdded(entry: NavigationHistoryEntry | null | undefined): boolean {
  return Boolean(entry && read().entries.includes(nameOf(entry)));
}

function read(): Stored {
  try {
    stored ??= JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    // Where storage is blocked, Back still works until the page is reloaded.
  }
  return stored ?? { entries: [] };
}

function write(changes: Partial<Stored>): void {
  stored = { ...read(), ...changes };
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(stored));
  } catch {
    // The same holds when it is full.
  }
}
