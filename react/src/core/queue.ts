import type { FileUIPart, UIMessage } from "ai";
import { Cell } from "./cell.js";
import type { Chat } from "./chat.js";
import { filesOf, textOf } from "./history.js";
import { isBusy } from "./snapshot.js";

/** A second click within this time is part of the first. */
export const DOUBLE_CLICK_MS = 500;

export interface Draft {
  text: string;
  files: FileUIPart[];
}

export function draftOf(message: UIMessage): Draft {
  return { text: textOf(message), files: filesOf(message) };
}

/** A message box that is mounted. */
export interface Box {
  /** What it holds. */
  drafts: Draft[];
  /** Puts this before what it holds. */
  add(draft: Draft): void;
  /** Empties it. */
  take(): Draft[];
}

/** The user's messages that wait for the turn before them to end. */
export class Queue {
  readonly waiting = new Cell<Draft[]>([]);
  /** The message boxes that are mounted. The newest gets back what cannot be sent. */
  boxes: Box[] = [];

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
    chat.account.subscribe(() => this.takeAll());
    chat.opened.subscribe(() => {
      this.#sending = undefined;
      this.takeBack(...this.waiting.get());
    });
  }

  /** Whether this text is waiting, is being answered, or has only just been sent. */
  holds(text: string): boolean {
    const recent = Date.now() - (this.#lastSent?.at ?? 0) < DOUBLE_CLICK_MS && this.#lastSent;
    return [recent, this.#sending, ...this.waiting.get()].some((it) => it && it.text === text);
  }

  /** All that the user has written and that is not in the chat yet, oldest first. */
  get drafts(): Draft[] {
    return [...this.#returning, ...this.waiting.get(), ...this.boxes.flatMap((box) => box.drafts)];
  }

  /** Removes all of that, and returns it. */
  takeAll(): Draft[] {
    const { drafts } = this;
    this.#returning = [];
    this.waiting.set([]);
    for (const box of this.boxes) box.take();
    return drafts;
  }

  add(draft: Draft): void {
    this.waiting.set([...this.waiting.get(), draft]);
    this.#sendNext();
  }

  takeBack(...drafts: Draft[]): void {
    this.#remove(drafts);
    this.#returning.push(...drafts);
    const box = this.boxes.at(-1);
    if (box) for (const draft of this.#returning.splice(0).reverse()) box.add(draft);
  }

  /** It does not wait, and so may answer an open question. */
  async sendNow(draft: Draft): Promise<void> {
    this.#sending = draft;
    this.#lastSent = { text: draft.text, at: Date.now() };
    const account = this.#chat.account.get();
    await this.#chat.with(async (conversation) => {
      await conversation.sendMessage(draft.text, draft.files);
      // Without a box to return to, a refused message stays in the chat.
      const hasBox = this.boxes.length > 0 && account === this.#chat.account.get();
      const refused = hasBox && (await conversation.takeBack());
      if (!refused) return;
      this.takeBack(draftOf(refused), ...(this.#sending === draft ? this.waiting.get() : []));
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
    const { status, isOpening, isReconnecting } = this.#chat.snapshot.get();
    if (!next || this.#sending || isOpening || isReconnecting || isBusy(status)) return;
    this.#remove([next]);
    void this.sendNow(next);
  }

  #remove(drafts: Draft[]): void {
    this.waiting.set(this.waiting.get().filter((draft) => !drafts.includes(draft)));
  }
}

const queues = new WeakMap<Chat, Queue>();

/** It is made on first use, so that a page with only the hooks does not load it. */
export function queueOf(chat: Chat): Queue {
  const queue = queues.get(chat) ?? new Queue(chat);
  queues.set(chat, queue);
  return queue;
}
