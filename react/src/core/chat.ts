import type { FileUIPart, UIMessage } from "ai";
import { Account } from "./account.js";
import { Cell } from "./cell.js";
import { isStoredFile } from "./history.js";
import { lastChat, rememberChat } from "./last-chat.js";
import { loadTurnCode, turnCode } from "./load.js";
import type { Undo } from "./offer.js";
import { PageConversation } from "./page-conversation.js";
import type { Prompt } from "./prompt.js";
import { Registry } from "./registry.js";
import { type ChatSnapshot, EMPTY } from "./snapshot.js";
import type { StoredConversation } from "./stored/index.js";
import { Transport, type TransportOptions } from "./transport.js";
import type { TurnListeners } from "./turn-events.js";
import type { Host } from "./turn-loop.js";
import type { UnsentKeeper } from "./unsent/keeper.js";

export interface ChatOptions extends TransportOptions, TurnListeners {
  /** A model to ask for. The endpoint must allow it. */
  model?: string;
  /** Shows the model the page as text, and lets it use the page's controls. */
  screen?: boolean;
  /** The chat to show, or null for a new one. A change opens that chat. */
  chatId?: string | null;
  /** Called when another chat is showing. A new chat is null until its first message. */
  onChatIdChange?: (chatId: string | null) => void;
  /** Who is signed in. When it changes, everything of the last user is dropped. It is not sent. */
  user?: string | number | null;
  /** Without `chats`: a saved chat to go on with. It is read at first, and when `chatId` changes. */
  initialMessages?: UIMessage[] | null;
  /** Without `chats`: called when there is something new to save, but not for each token. */
  onMessagesChange?: (messages: UIMessage[], chatId: string) => void;
  /**
   * Given by `<pilot-chat>`, whose turns cross page loads. It resolves once no page is coming or going.
   * @internal
   */
  pageSettled?: () => Promise<void>;
}

type Conversation = PageConversation | StoredConversation;

/** What a `<Pilot>` holds: the page's offers, the user, and the conversation that is showing. */
export class Chat {
  readonly registry = new Registry();
  /** The question that is open for the user. */
  readonly prompt = new Cell<Prompt | undefined>(undefined);
  readonly snapshot = new Cell<ChatSnapshot>(EMPTY);
  readonly account: Cell<Account>;
  /** Counts the conversations that have been shown. */
  readonly opened = new Cell(0);
  /** Resolves once the page shows the effects of everything so far, and its forms have their tools. */
  readonly rendered: () => Promise<void>;
  /** It keeps what is unsent, once its code has loaded. */
  keeper: UnsentKeeper | undefined;
  /** Whether the app draws its own confirmation. */
  hasOwnConfirm: boolean | undefined;

  #options: ChatOptions;
  #conversation: Conversation | undefined;
  /** In its place, while the code for stored chats loads. It resolves with nothing if that fails. */
  #coming: Promise<Conversation | undefined> | undefined;
  #unwatch: (() => void) | undefined;
  /** The chat id that the app knows of. */
  #reported: string | null;
  /** The stored chat to open on mounting. A render may happen on a server, so it opens none. */
  #toOpen: { id: string | null | undefined } | undefined;

  constructor(options: ChatOptions, rendered: () => Promise<void>) {
    this.#options = options;
    this.#reported = options.chatId ?? null;
    this.rendered = async () => {
      await rendered();
      await options.pageSettled?.();
      await this.registry.loaded();
    };
    const tools = () => (turnCode ? [turnCode.inspectTool(this.registry)] : []);
    this.registry.add({ kind: "action", name: "inspect_context", tools });
    this.account = new Cell(this.#newAccount(0));
    if (options.chats) {
      this.#toOpen = { id: options.chatId };
      this.snapshot.set({ ...EMPTY, chatId: this.#reported, isOpening: options.chatId !== null });
    } else {
      this.#show(this.#pageConversation(options.chatId, options.initialMessages));
      this.#reported = this.snapshot.get().chatId;
    }
  }

  sendMessage = async (text: string, files?: FileUIPart[]): Promise<void> =>
    this.with((conversation) => conversation.sendMessage(text, files));
  edit = async (messageId: string, text: string): Promise<void> =>
    this.#conversation?.edit(messageId, text);
  // It may be given a click's event.
  regenerate = async (messageId?: unknown): Promise<void> =>
    this.#conversation?.regenerate(typeof messageId === "string" ? messageId : undefined);
  retry = async (): Promise<void> => {
    const { status, chatId } = this.snapshot.get();
    if (this.#conversation) await this.#conversation.retry();
    else if (status === "error") this.#open(chatId);
  };
  stop = (): void => void this.with((conversation) => conversation.stop());
  undo = async (callId: string, undo?: Undo): Promise<void> =>
    this.#conversation?.undo(callId, undo);
  switchBranch = async (messageId: string, index: number): Promise<void> =>
    this.#stored?.switchBranch(messageId, index);
  loadEarlier = async (): Promise<void> => this.#stored?.loadEarlier();
  readFile = async (url: string): Promise<string> =>
    (isStoredFile(url) && this.#stored?.files.read(url)) || url;

  newChat = (): void => {
    this.keeper?.onChatLeaving();
    this.#leave();
    this.#open(null);
    // An app that does not tell chats apart keeps one, and that one is now empty.
    const { chatId, onChatIdChange } = this.#options;
    const keepsOne = chatId === undefined && !onChatIdChange;
    if (keepsOne && this.#conversation instanceof PageConversation) this.#conversation.save();
  };

  openChat = (id: string): void => {
    if (!this.#isStored || id === this.snapshot.get().chatId) return;
    this.keeper?.onChatLeaving();
    this.#leave();
    this.#open(id);
  };

  /** Catches up with other tabs and devices, and with who is signed in. */
  refresh = (): void => {
    if (!this.#stored) return;
    this.account.get().refresh();
    void this.#stored.refresh();
  };

  /** Saves the text that was waiting to be, since the page may be about to close. */
  flush(): void {
    if (this.#conversation instanceof PageConversation) this.#conversation.saveIfChanged();
  }

  /** Takes the props of each render, from the first that is mounted. */
  configure(options: ChatOptions): void {
    const before = this.#options;
    const { chatId, initialMessages } = options;
    const isOtherChat = chatId !== before.chatId && (chatId ?? null) !== this.#reported;
    const hadUser = (before.user ?? null) !== null;
    const isOtherUser = (options.user ?? null) !== (before.user ?? null);
    const toOpen = this.#toOpen;
    this.#toOpen = undefined;

    if (isOtherUser || Boolean(options.chats) !== Boolean(before.chats)) {
      this.#options = options;
      if (isOtherChat) this.#reported = chatId ?? null;
      this.#changeAccount();
      // An app that learns who is signed in only after mounting starts as it would have.
      if (isOtherChat || !(isOtherUser && hadUser)) this.#open(chatId, initialMessages);
      else this.#openForNextUser();
    } else if (isOtherChat) {
      this.keeper?.onChatLeaving();
      // The last chat is saved through the props that it had.
      this.#leave();
      this.#options = options;
      this.#reported = chatId ?? null;
      this.#open(this.#reported, initialMessages);
    } else {
      this.#options = options;
      if (toOpen) this.#open(toOpen.id);
    }
    if (this.#conversation instanceof PageConversation) this.#conversation.onMounted();
  }

  unmount(): void {
    // A message may still be on its way, but there is no app left to tell.
    this.#options = { ...this.#options, onError: undefined };
    if (this.#conversation instanceof PageConversation) {
      this.#conversation.onUnmounted();
    } else {
      this.#leave();
      this.#toOpen = { id: this.snapshot.get().chatId };
    }
  }

  /** Acts on the conversation that is showing now, once its code has loaded. */
  with<T>(act: (conversation: Conversation) => T): T | undefined | Promise<T | undefined> {
    if (this.#conversation) return act(this.#conversation);
    return this.#coming?.then((conversation) => conversation && act(conversation));
  }

  get conversation(): Conversation | undefined {
    return this.#conversation;
  }

  get options(): ChatOptions {
    return this.#options;
  }

  get #host(): Host {
    const account = this.account.get();
    return {
      prompt: this.prompt,
      registry: this.registry,
      rendered: this.rendered,
      told: account.told,
      // A result that comes late must not pass for the next user's.
      listeners: () => (account === this.account.get() ? this.#options : {}),
      isSaved: () => Boolean(this.#options.initialMessages ?? this.#options.onMessagesChange),
      canGroup: () => !this.hasOwnConfirm,
      fields: async () => ({
        model: this.#options.model || undefined,
        ...(await (await loadTurnCode()).pageFields(this.registry)),
      }),
    };
  }

  get #stored(): StoredConversation | undefined {
    return this.#conversation instanceof PageConversation ? undefined : this.#conversation;
  }

  get #isStored(): boolean {
    return this.account.get().isStored;
  }

  get apiUrl(): string {
    return this.account.get().transport.apiUrl;
  }

  /** Only a run whose chat is stored can go on without the page. */
  #leave(): void {
    if (this.#conversation instanceof PageConversation) this.#conversation.onUnmounted();
    void this.with((conversation) => conversation.leave());
  }

  /** With `chats`, no id means the last chat. */
  #open(id: string | null | undefined, messages?: UIMessage[] | null): void {
    if (this.#isStored) {
      const chatId = id === undefined ? lastChat(this.apiUrl) : id;
      const opened = this.account.get().open(this.#host, {
        chatId,
        keepsId: chatId !== null && chatId === this.#options.chatId,
        wasElsewhere: lastChat(this.apiUrl, chatId) !== chatId,
      });
      if (opened instanceof Promise) this.#showOnceLoaded(opened, chatId);
      else this.#show(opened);
    } else {
      this.#show(this.#pageConversation(id, messages));
    }
    this.#report();
  }

  #openForNextUser(): void {
    const { chatId = null, onChatIdChange } = this.#options;
    // An id that the app fixes, such as a ticket's, names a chat of the next user as well.
    this.#open(onChatIdChange ? null : chatId);
  }

  #pageConversation(id: string | null | undefined, messages?: UIMessage[] | null): Conversation {
    const { transport } = this.account.get();
    return new PageConversation(this.#host, transport, { id, messages }, (...saved) =>
      this.#options.onMessagesChange?.(...saved),
    );
  }

  #showOnceLoaded(opened: Promise<Conversation>, chatId: string | null): void {
    this.#unwatch?.();
    this.#conversation = undefined;
    this.snapshot.set({ ...EMPTY, chatId, isOpening: chatId !== null });
    this.opened.set(this.opened.get() + 1);
    const coming = opened.then(
      (conversation) => {
        if (this.#coming === coming) this.#watch(conversation);
        return conversation;
      },
      (error: Error) => {
        if (this.#coming !== coming) return undefined;
        this.snapshot.set({ ...EMPTY, chatId, status: "error", error });
        this.account.get().transport.report(error);
        return undefined;
      },
    );
    this.#coming = coming;
  }

  #show(conversation: Conversation): void {
    this.#watch(conversation);
    this.opened.set(this.opened.get() + 1);
  }

  #watch(conversation: Conversation): void {
    this.#unwatch?.();
    this.#coming = undefined;
    this.#conversation = conversation;
    this.#unwatch = conversation.snapshot.subscribe(() => {
      const before = this.snapshot.get();
      this.snapshot.set(conversation.snapshot.get());
      if (before.chatId !== this.snapshot.get().chatId) this.#report();
    });
    this.snapshot.set(conversation.snapshot.get());
  }

  #report(): void {
    const { chatId } = this.snapshot.get();
    if (this.#isStored) rememberChat(this.apiUrl, chatId);
    if (chatId === this.#reported) return;
    this.#reported = chatId;
    this.#options.onChatIdChange?.(chatId);
  }

  /** Nothing more is saved or sent for the last user, since it would pass for the next one's. */
  #changeAccount(noticedAt?: number): void {
    const { key, transport } = this.account.get();
    this.keeper?.onUserLeaving();
    transport.isClosed = true;
    void this.with((conversation) => conversation.leave());
    this.account.set(this.#newAccount(key + 1, noticedAt));
  }

  #newAccount(key: number, noticedAt?: number): Account {
    const transport = new Transport(
      () => this.#options,
      () => {
        this.#changeAccount(this.opened.get() + 1);
        this.#openForNextUser();
      },
    );
    const onDeleted = (id: string): void => {
      this.keeper?.onDeleted(id);
      if (id !== this.snapshot.get().chatId) return;
      // The draft stays in the box, since it has no chat left to wait for.
      this.#leave();
      this.#open(null);
    };
    const { user, chats } = this.#options;
    return new Account(key, user, transport, Boolean(chats), onDeleted, noticedAt);
  }
}
