import type { FileUIPart } from "ai";
import { Cell } from "./cell.js";
import type { Chat } from "./chat.js";
import { isBusy } from "./snapshot.js";

/** A second click within this time is part of the first. */
export const DOUBLE_CLICK_MS = 500;

export interface Draft {
  text: string;
  files: FileUIPart[];
}

/** The user's messages that wait for the turn before them to end. */
export class Queue {
  readonly waiting = new Cell<Draft[]>([]);
  /** The message boxes that are mounted. The newest gets back what cannot be sent. */
  readonly boxes = new Cell<((draft: Draft) => void)[]>([]);
  /** What a box holds. It outlasts the box, which unmounts before `<Pilot>` can keep it. */
  typed: Draft | undefined;

  readonly #chat: Chat;
  /** The one whose turn is under way, or is about to be. */
  #sending: Draft | undefined;
  #lastSent: { text: string; at: number } | undefined;
  /** Those that wait for a box to return to. */
  #returning: Draft[] = [];
  #wasOpening: boolean;

  constructor(chat: Chat) {
    this.#chat = chat;
    this.#wasOpening = chat.snapshot.get().isOpening;
    // Stop may start a turn of its own at once, to wait for an approved tool.
    chat.snapshot.subscribe(() => queueMicrotask(() => this.#goOn()));
    chat.account.subscribe(() => {
      this.#returning = [];
      this.typed = undefined;
      this.waiting.set([]);
    });
    chat.opened.subscribe(() => {
      this.#sending = undefined;
      this.takeBack(...this.waiting.get());
    });
    this.boxes.subscribe(() => this.takeBack());
    this.waiting.subscribe(() => {
      if (this.waiting.get()[0]) window.addEventListener("beforeunload", this.#askBeforeUnload);
      else window.removeEventListener("beforeunload", this.#askBeforeUnload);
    });
  }

  /** Whether this text is waiting, is being answered, or has only just been sent. */
  holds(text: string): boolean {
    const recent = Date.now() - (this.#lastSent?.at ?? 0) < DOUBLE_CLICK_MS && this.#lastSent;
    return [recent, this.#sending, ...this.waiting.get()].some((it) => it && it.text === text);
  }

  /** All that the user has written and that is not in the chat yet, oldest first. */
  get drafts(): Draft[] {
    return [...this.#returning, ...this.waiting.get(), this.typed ?? []].flat();
  }

  add(draft: Draft): void {
    this.waiting.set([...this.waiting.get(), draft]);
    this.#sendNext();
  }

  takeBack(...drafts: Draft[]): void {
    this.#remove(drafts);
    this.#returning.push(...drafts);
    const box = this.boxes.get().at(-1);
    // A box puts each before what it holds.
    if (box) for (const draft of this.#returning.splice(0).reverse()) box(draft);
  }

  /** It does not wait, and so may answer an open question. */
  async sendNow(draft: Draft): Promise<void> {
    this.#sending = draft;
    this.#lastSent = { text: draft.text, at: Date.now() };
    const account = this.#chat.account.get();
    await this.#chat.with(async (conversation) => {
      await conversation.sendMessage(draft.text, draft.files);
      // Without a box to return to, a refused message stays in the chat.
      const hasBox = this.boxes.get().length > 0 && account === this.#chat.account.get();
      if (!(hasBox && (await conversation.takeBack()))) return;
      this.takeBack(draft, ...(this.#sending === draft ? this.waiting.get() : []));
    });
    if (this.#sending === draft) this.#sending = undefined;
    this.#goOn();
  }

  /** An error that came after they were written holds them, since the next would take the place of Retry. */
  #goOn(): void {
    const { error, isOpening, messages } = this.#chat.snapshot.get();
    // An error that arrives with the chat's messages was stored with them, and so is older.
    const hasJustOpened = this.#wasOpening && messages.length > 0;
    this.#wasOpening = isOpening;
    if (!error || hasJustOpened) this.#sendNext();
  }

  #sendNext(): void {
    const [next] = this.waiting.get();
    // A chat that is opening may turn out to have a turn under way.
    const { status, isOpening } = this.#chat.snapshot.get();
    if (!next || this.#sending || isOpening || isBusy(status)) return;
    this.#remove([next]);
    void this.sendNow(next);
  }

  #remove(drafts: Draft[]): void {
    this.waiting.set(this.waiting.get().filter((draft) => !drafts.includes(draft)));
  }

  readonly #askBeforeUnload = (event: Event): void => {
    // They are kept through a sign-in, and a question would stand in the way of the app's redirect.
    if (!this.#chat.account.get().transport.needsSignIn) event.preventDefault();
  };
}

const queues = new WeakMap<Chat, Queue>();

/** It is made on first use, so that a page with only the hooks does not load it. */
export function queueOf(chat: Chat): Queue {
  const queue = queues.get(chat) ?? new Queue(chat);
  queues.set(chat, queue);
  return queue;
}
