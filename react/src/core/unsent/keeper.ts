import type { Chat } from "../chat.js";
import type { Conversation } from "../conversation.js";
import { queueOf } from "../queue.js";
import { isEmpty, isUnstored, messagesIn, restore, settleEdits, unsentIn } from "./restore.js";
import { type Kept, readKept, type Unsent, writeKept } from "./storage.js";
import { addTold, readTold } from "./told.js";

// A reload takes less than this, and signing in as someone else takes more.
const RELOAD_MS = 10_000;

/** Keeps what a user has not sent while they are away, and gives it back only to them, in its chat. */
export class UnsentKeeper {
  readonly #chat: Chat;
  readonly #apiUrl: string;
  /** What waits until it is known who is signed in. */
  #unclaimed: Kept[];
  /** What is this user's, and waits for its chat to be opened. */
  #own: Unsent[] = [];
  /** The chats that the user has left while a message of theirs was on its way. */
  #left: Conversation[] = [];
  /** The account whose owner has been asked for. */
  #asked: object | undefined;
  #closedAt: number | undefined;

  constructor(chat: Chat) {
    this.#chat = chat;
    this.#apiUrl = chat.apiUrl;
    this.#unclaimed = readKept(this.#apiUrl);
  }

  watch(unmounted: AbortSignal): void {
    if (unmounted.aborted) return;
    const chat = this.#chat;
    const listen = (event: string, listener: () => void, target: EventTarget = window): void => {
      target.addEventListener(event, listener);
      unmounted.addEventListener("abort", () => target.removeEventListener(event, listener));
    };
    // This comes before a chat that has just opened goes on with its calls.
    const check = (): void => queueMicrotask(() => void chat.with(this.#giveBack));
    const askAgain = (): void => {
      if (document.hidden) return;
      this.#asked = undefined;
      check();
    };

    const recallTold = (): void => {
      for (const key of readTold(this.#apiUrl)) chat.account.get().told.add(key);
    };
    recallTold();
    unmounted.addEventListener("abort", chat.account.subscribe(recallTold));

    let { status } = chat.snapshot.get();
    const unwatch = chat.snapshot.subscribe(() => {
      const before = status;
      status = chat.snapshot.get().status;
      if (document.hidden && status !== before) queueMicrotask(this.#store);
      check();
    });
    listen("pagehide", () => {
      this.#closedAt = Date.now();
      this.#store();
    });
    listen("pageshow", () => {
      this.#closedAt = undefined;
      this.#store();
    });
    listen("visibilitychange", this.#store, document);
    listen("visibilitychange", askAgain, document);
    listen("online", askAgain);
    chat.keeper = this;
    unmounted.addEventListener("abort", () => {
      if (chat.options.pageSettled) this.#closedAt = Date.now();
      writeKept(this.#apiUrl, [...this.#unclaimed, ...this.#ofThisUser()]);
      addTold(this.#apiUrl, chat.account.get().told);
      unwatch();
      chat.keeper = undefined;
    });
    check();
  }

  /** A message that is on its way goes on without its chat, so only what was not sent is put aside. */
  onChatLeaving(): void {
    const current = unsentIn(this.#chat);
    const { conversation } = this.#chat;
    this.#left = [...this.#left, conversation ?? []].flat().filter((it) => it.unsent()[0]);
    const drafts = queueOf(this.#chat).takeAll();
    const unsent = { chatId: current.chatId, edits: current.edits, asked: [], drafts };
    if (isUnstored(current)) queueOf(this.#chat).takeBack(...drafts);
    else if (!isEmpty(unsent)) this.#own.push(unsent);
  }

  onDeleted(chatId: string): void {
    this.#own = this.#own.filter((unsent) => unsent.chatId !== chatId);
    this.#left = this.#left.filter(({ now }) => now.chatId !== chatId);
  }

  /** Called while the last user's chat is still here, just before it is dropped. */
  onUserLeaving(): void {
    const { chatId, messages } = this.#chat.snapshot.get();
    const { isStored } = this.#chat.account.get();
    const isOpen = isStored && chatId && messages[0] && !isUnstored(unsentIn(this.#chat));
    this.#unclaimed.push(...this.#ofThisUser(isOpen ? chatId : undefined));
    this.#own = [];
    this.#left = [];
    writeKept(this.#apiUrl, this.#unclaimed);
  }

  /** Any response says who is signed in, but a user may write, or return, before there is one. */
  askWho(): void {
    const chat = this.#chat;
    const account = chat.account.get();
    const isNamed = (account.user ?? null) !== null && !this.#unclaimed.some(({ owner }) => owner);
    if (isNamed || account.transport.owner || this.#asked === account) return;
    if (chat.snapshot.get().isOpening) return;
    this.#asked = account;
    // The app is not told of a refusal, since this may be its sign-in page.
    account.transport.post({ op: "owner" }).then(
      () => chat.with(this.#giveBack),
      () => {},
    );
  }

  /** A hidden tab may be discarded with no event. In one that shows, a copy would soon be outdated. */
  readonly #store = (): void => {
    const mayEnd = this.#closedAt !== undefined || document.hidden;
    writeKept(this.#apiUrl, [...this.#unclaimed, ...(mayEnd ? this.#ofThisUser() : [])]);
    if (mayEnd) addTold(this.#apiUrl, this.#chat.account.get().told);
  };

  /** Where nothing says who the user is, their text can outlast only a reload. */
  #ofThisUser(openChatId?: string): Kept[] {
    const { user, transport } = this.#chat.account.get();
    const kept = { user: user?.toString(), owner: transport.owner, closedAt: this.#closedAt };
    const retrying = this.#left.filter(({ now }) => now.isReconnecting).map(messagesIn);
    const chats = [...this.#own, ...retrying, unsentIn(this.#chat)].filter((it) => !isEmpty(it));
    const isKnown = kept.user ?? kept.owner ?? kept.closedAt;
    return isKnown && (chats[0] ?? openChatId) ? [{ ...kept, openChatId, chats }] : [];
  }

  readonly #giveBack = (conversation: Conversation): void => {
    const chat = this.#chat;
    // What is not on the screen yet may be a chat that is half opened.
    if (chat.keeper !== this || chat.snapshot.get() !== conversation.now) return;
    const count = this.#unclaimed.length;
    const returned = this.#claim();
    this.#own.push(...returned.flatMap(({ chats }) => chats));
    if (this.#unclaimed[0] || queueOf(chat).drafts[0]) this.askWho();
    const { isOpening, status, messages } = conversation.now;
    const hasFailedToOpen = status === "error" && messages.length === 0;
    if (!isOpening && !hasFailedToOpen && !this.#opensChatOf(returned)) {
      this.#own = this.#own.flatMap((unsent) => restore(chat, conversation, unsent) ?? []);
      settleEdits(chat, conversation);
    }
    if (this.#unclaimed.length < count) this.#store();
  };

  /** Takes what turns out to be this user's, and drops what turns out to be another's. */
  #claim(): Kept[] {
    const own = this.#unclaimed.filter((kept) => this.#isTheirs(kept));
    this.#unclaimed = this.#unclaimed.filter((kept) => this.#isTheirs(kept) === undefined);
    return own;
  }

  /** Nothing, while that is not known yet. */
  #isTheirs({ user, owner, closedAt = 0 }: Kept): boolean | undefined {
    const account = this.#chat.account.get();
    // Whoever reloads a page, or follows a link on it, has just had its text before them.
    const isSameVisit = Boolean(this.#chat.options.pageSettled) || wasReloaded();
    if (user === undefined && !owner) return isSameVisit && Date.now() - closedAt < RELOAD_MS;
    if (user !== undefined && user !== account.user?.toString())
      return (account.user ?? null) === null ? undefined : false;
    if (!owner) return true;
    return account.transport.owner === undefined ? undefined : owner === account.transport.owner;
  }

  /** Signing out has closed the chat, unless the app chooses which one shows. */
  #opensChatOf(returned: Kept[]): boolean {
    const chat = this.#chat;
    const waiting = returned
      .flatMap(({ chats }) => chats)
      .find((it) => (it.reply ?? it.asked[0]) && !isUnstored(it));
    const chatId = waiting?.chatId ?? returned.at(-1)?.openChatId;
    const isFree = chat.options.chats && chat.options.chatId === undefined;
    if (!isFree || !chatId || chat.snapshot.get().chatId) return false;
    chat.openChat(chatId);
    return true;
  }
}

function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}
