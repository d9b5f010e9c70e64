import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { PilotChatView } from "../../chat/chat-view.js";
import { PilotModal, PilotPopup, PilotSidebar } from "../../chat/panels.js";
import { queueOf } from "../../core/queue.js";
import type { Registration } from "../../core/registry.js";
import { type ChatStatus, isBusy } from "../../core/snapshot.js";
import { PROMPT_SECONDS } from "../../core/turn-loop.js";
import { usePilotSend } from "../../hooks/use-pilot-send.js";
import { type PilotScope, usePilot } from "../../provider/context.js";
import { Pilot } from "../../provider/pilot.js";
import { type Attach, AttachContext } from "../../question/placement.js";
import { type Attributes, apiUrlOf, givenLabels } from "../attributes.js";
import { adoptStyles } from "../frame.js";
import type { Change, Typed } from "../placeholder.js";
import type { Registered } from "../registrations.js";
import type { Slot, TabState } from "../session.js";
import { attachWithin } from "./attach.js";
import { headersOf } from "./headers.js";
import { offerOf } from "./offers.js";
import { PageChanges } from "./page-changes.js";
import type { SavedChat } from "./saved-chat.js";

const SURFACES = {
  sidebar: PilotSidebar,
  popup: PilotPopup,
  modal: PilotModal,
  view: PilotChatView,
};

/** What a chat needs of its session. */
interface Link {
  remember(change: Partial<TabState>): void;
  /** Mounts it anew, as a page load does. */
  restart(): void;
}

/** The React chat in an element. It moves on to the element that takes that one's place. */
export class MountedChat {
  readonly #mount = Object.assign(document.createElement("div"), { className: "pilot-mount" });
  readonly #root = createRoot(this.#mount);
  readonly #removed = new AbortController();
  readonly #pages = new PageChanges(this.#removed.signal);
  readonly #registrations = new Map<Registered, Registration>();
  readonly #link: Link;
  readonly #saved: SavedChat | undefined;
  readonly #first: Attributes;
  #slot: Slot;
  /** Each move draws the surface anew, since it has lost its scrolling and its place as a modal. */
  #placed!: { key: number; isOpen: boolean; attach: Attach };
  /** Whether the turn rests between two requests, so that the next page can make the second. */
  #isBetweenRequests = false;
  #scope!: PilotScope;
  #send!: (text: string) => void;

  constructor(slot: Slot, link: Link, saved: SavedChat | undefined, isOpen: boolean, typed: Typed) {
    this.#slot = slot;
    this.#link = link;
    this.#saved = saved;
    this.#first = { ...slot.settings };
    this.#draw({ hasMoved: true, isOpen });

    const { chat } = this.#scope;
    let before: ChatStatus | undefined;
    const noteTurn = (): void => {
      const { status, isOpening } = chat.snapshot.get();
      if (isOpening || status === before) return;
      before = status;
      this.#isBetweenRequests = status === "submitted";
      link.remember({ isBusy: isBusy(status) });
    };
    this.#removed.signal.addEventListener("abort", chat.snapshot.subscribe(noteTurn));
    if (saved?.goesOn) void chat.retry();
    noteTurn();

    const queue = queueOf(chat);
    const drafts = typed.sent.map((text) => ({ text, files: [] }));
    // A message that has waited for long may no longer be meant, so it returns to the box.
    const isRecent = Date.now() - typed.at < PROMPT_SECONDS * 1000;
    if (isRecent) for (const draft of drafts.splice(0)) queue.add(draft);
    if (typed.text) drafts.push({ text: typed.text, files: [] });
    flushSync(() => queue.takeBack(...drafts));
    if (typed.hasFocus) this.focus();
  }

  /** Tells whether it can go on. If not, it has to be mounted anew. */
  update(slot: Slot, change: Change): boolean {
    const { chat } = this.#scope;
    const { chats, user } = slot.settings;
    const isNewPage = slot !== this.#slot;
    if (Boolean(chats) !== Boolean(this.#first.chats) || user !== this.#first.user) return false;
    // The question is about the old page's tool. A chat that opens asks it again, of the new one's.
    if (change.hasMoved && chat.prompt.get()) return false;
    this.#slot = slot;
    if (isNewPage) this.#onNewPage();
    this.#draw(change);
    return true;
  }

  focus(): void {
    const selector = this.#mount.querySelector(".pilot-launcher:not([hidden])")
      ? ".pilot-launcher"
      : ".pilot-composer textarea";
    this.#mount.querySelector<HTMLElement>(selector)?.focus();
  }

  remove(isPageEnding: boolean): void {
    const { chat } = this.#scope;
    chat.flush();
    this.#saved?.close(this.#isBetweenRequests);
    // The next page sends what is left. This one must not send it too, should Back revive it.
    if (isPageEnding) chat.account.get().transport.isClosed = true;
    this.#removed.abort();
    this.#root.unmount();
    this.#mount.remove();
  }

  #onNewPage(): void {
    const { chat } = this.#scope;
    // The new page's script may register a moment after its element is there.
    if (isBusy(chat.snapshot.get().status) && this.#registrations.size > 0)
      this.#pages.waitFor(() => this.#slot.registered.size > 0);
    // The swap may have come from a form that signs someone else in.
    chat.refresh();
    void this.#saved?.isStillTheirs(this.#slot.settings).then((isTheirs) => {
      if (!isTheirs && !this.#removed.signal.aborted) this.#link.restart();
    });
  }

  #draw({ hasMoved, isOpen }: Change): void {
    const { frame, registered, toSend } = this.#slot;
    if (hasMoved) {
      this.#placed = { key: (this.#placed?.key ?? 0) + 1, isOpen, attach: attachWithin(frame) };
      this.#mount.toggleAttribute("data-was-open", isOpen);
      adoptStyles(frame);
      frame.append(this.#mount);
    }
    flushSync(() => this.#root.render(this.#element()));
    const { chat, surfaces } = this.#scope;
    // On a phone, `defaultOpen` does not open it.
    const surface = surfaces.get().at(-1);
    if (hasMoved && isOpen && !surface?.showing) flushSync(() => surface?.show());

    for (const [it, registration] of this.#registrations) {
      if (registered.has(it)) continue;
      this.#registrations.delete(it);
      chat.registry.remove(registration);
    }
    for (const it of registered)
      if (!this.#registrations.has(it))
        this.#registrations.set(it, chat.registry.add(offerOf(it, chat)));
    for (const text of toSend.splice(0)) this.#send(text);
  }

  #element(): ReactNode {
    const { settings } = this.#slot;
    const { surface = "sidebar" } = settings;
    const { key, isOpen, attach } = this.#placed;
    const Surface = SURFACES[surface];
    const saved = this.#saved;
    return (
      <AttachContext.Provider value={attach}>
        <Pilot
          apiUrl={apiUrlOf(settings)}
          headers={this.#headers}
          chats={settings.chats}
          screen={settings.screen}
          chatId={saved ? undefined : settings["chat-id"]}
          user={settings.user}
          model={settings.model}
          confirm={settings.confirm}
          labels={givenLabels(settings)}
          pageSettled={this.#pages.settled}
          initialMessages={saved?.initialMessages}
          onMessagesChange={
            saved && ((all) => saved.save(all, this.#scope.chat.account.get().transport.owner))
          }
          onToolResult={(result) => this.#fire("pilot-tool-result", result)}
          onTurnEnd={(turn) => this.#fire("pilot-turn-end", turn)}
          onError={(error) => this.#fire("pilot-error", error)}
        >
          <this.Probe />
          <Surface
            key={key}
            greeting={settings.greeting}
            notice={settings.notice}
            suggestions={settings.suggestions}
            keepSuggestions={settings["keep-suggestions"]}
            {...(surface !== "view" && { defaultOpen: isOpen, onOpenChange: this.#onOpenChange })}
          />
        </Pilot>
      </AttachContext.Provider>
    );
  }

  private readonly Probe = (): null => {
    this.#scope = usePilot();
    this.#send = usePilotSend();
    return null;
  };

  readonly #headers = (): HeadersInit => {
    this.#isBetweenRequests = false;
    return headersOf(this.#slot.settings);
  };

  readonly #onOpenChange = (isOpen: boolean): void => {
    if (!isOpen) this.#mount.removeAttribute("data-was-open");
    this.#placed.isOpen = isOpen;
    this.#link.remember({ isOpen });
  };

  #fire(type: string, detail: unknown): void {
    this.#slot.host.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
