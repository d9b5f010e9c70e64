import { isPhone } from "../chat/phone.js";
import { activeElement } from "../core/dom.js";
import { type Attributes, allLabels } from "./attributes.js";
import type { MountedChat } from "./chat/index.js";
import { importChunk } from "./chunks.js";
import { coversPage, Placeholder } from "./placeholder.js";
import type { Registered } from "./registrations.js";
import { report } from "./report.js";
import { readStored, writeStored } from "./storage.js";

/** What one element gives to the chat that it shows. */
export interface Slot {
  host: HTMLElement;
  frame: HTMLElement;
  settings: Attributes;
  registered: Set<Registered>;
  /** The messages that the page's script has asked to send. */
  toSend: string[];
  /** Counts the times that it was put in the page. Each one resets its scrolling and its dialogs. */
  connections: number;
}

/** What the next page must know before it has loaded the chat. */
export interface TabState {
  isOpen: boolean;
  isBusy: boolean;
}

type ChatCode = typeof import("./chat/index.js");

let code: ChatCode | undefined;

/** One endpoint's chat on this page: a placeholder at first, and the real one once it is needed. */
export class Session {
  readonly #apiUrl: string;
  readonly #ended = new AbortController();
  #state: Partial<TabState>;
  #slot: Slot;
  #connections: number;
  #showing: Placeholder | MountedChat;
  #isLoading = false;
  /** Only the user tries again, since a listener of the error may change the element each time. */
  #hasFailed = false;
  /** Whether the user was last in the chat. An element that is removed no longer has the focus. */
  #isInUse = false;

  constructor(apiUrl: string, slot: Slot) {
    this.#apiUrl = apiUrl;
    this.#slot = slot;
    this.#connections = slot.connections;
    this.#state = readStored<TabState>("element", apiUrl);
    if (!wasReloaded()) this.#uncoverPage();
    this.#state.isOpen ??= slot.settings["default-open"] && !isPhone();
    this.#showing = this.#placeholder();
    const onUse = (event: Event): void => {
      this.#isInUse = event.composedPath().includes(this.#slot.frame);
    };
    for (const type of ["focusin", "pointerdown"])
      addEventListener(type, onUse, { capture: true, signal: this.#ended.signal });
  }

  /** Takes an element as it is now. It may be another than last time. */
  show(slot: Slot): void {
    const hasMoved = slot !== this.#slot || slot.connections !== this.#connections;
    const isNewPage = slot !== this.#slot;
    this.#slot = slot;
    this.#connections = slot.connections;
    if (isNewPage) this.#uncoverPage();
    if (slot.toSend[0] !== undefined) this.#remember({ isOpen: true });
    const takesFocus = hasMoved && this.#isInUse && activeElement() === document.body;
    if (!this.#showing.update(slot, { hasMoved, isOpen: this.#isOpen })) this.#restart();
    if (takesFocus) this.#showing.focus();
    const hasMessage = this.#showing instanceof Placeholder && this.#showing.sent[0];
    if ((this.#isOpen || this.#state.isBusy || hasMessage) && !this.#hasFailed) void this.#load();
  }

  end(isPageEnding: boolean): void {
    this.#ended.abort();
    this.#remove(isPageEnding);
  }

  get #isOpen(): boolean {
    return Boolean(this.#state.isOpen) || this.#slot.settings.surface === "view";
  }

  /** A chat that would hide the new page stays open only for a turn that is going on. */
  #uncoverPage(): void {
    if (this.#state.isOpen && !this.#state.isBusy && coversPage(this.#slot.settings))
      this.#remember({ isOpen: false });
  }

  readonly #remember = (change: Partial<TabState>): void => {
    this.#state = { ...this.#state, ...change };
    writeStored("element", this.#apiUrl, this.#state);
  };

  readonly #restart = (): void => {
    this.#remove(false);
    this.#showing = this.#placeholder();
    void this.#load();
  };

  #remove(isPageEnding: boolean): void {
    this.#showing.remove(isPageEnding);
    if (!(this.#showing instanceof Placeholder)) writeStored("mounted", this.#apiUrl, {});
  }

  #placeholder(): Placeholder {
    return new Placeholder(this.#slot, this.#isOpen, (isOpen) => {
      this.#remember({ isOpen });
      if (isOpen) void this.#load();
    });
  }

  async #load(): Promise<void> {
    const placeholder = this.#showing;
    if (this.#isLoading || !(placeholder instanceof Placeholder)) return;
    this.#isLoading = true;
    this.#hasFailed = false;
    placeholder.setFailed(false);
    try {
      code ??= await importChunk<ChatCode>("chat");
      const { signal } = this.#ended;
      const saved = await code.takeOver(
        () => this.#slot.settings,
        () => placeholder.composed,
        signal,
      );
      if (signal.aborted) return;
      const typed = placeholder.take();
      placeholder.remove();
      writeStored("mounted", this.#apiUrl, { isMounted: true });
      const link = { remember: this.#remember, restart: this.#restart };
      this.#showing = new code.MountedChat(this.#slot, link, saved, this.#isOpen, typed);
    } catch (cause) {
      this.#hasFailed = true;
      placeholder.setFailed(true);
      report(`The chat could not be loaded. ${cause}`);
      const error = new Error(allLabels(this.#slot.settings).chatNotLoaded, { cause });
      const detail = Object.assign(error, { status: undefined, code: "connection" });
      const init = { detail, bubbles: true, composed: true };
      this.#slot.host.dispatchEvent(new CustomEvent("pilot-error", init));
    } finally {
      this.#isLoading = false;
    }
  }
}

function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}
