import type { UIMessage } from "ai";
import type { Chat } from "../chat.js";
import type { Conversation } from "../conversation.js";
import { approvedCalls, filesOf, fromLastCalls, keyOf, textOf } from "../history.js";
import { type Draft, queueOf } from "../queue.js";
import { answersIn, merge } from "./merge.js";
import { readUnsent, type Unsent, writeUnsent } from "./storage.js";

// Where nothing tells users apart, whoever signs in this soon is taken for the one who left.
const SIGN_IN_MS = 15 * 60_000;
const NOT_SENT = "You were signed out before this was sent.";

/** Keeps what a user could not send while they are away to sign in, and gives it back only to them. */
export class UnsentKeeper {
  readonly #chat: Chat;
  readonly #apiUrl: string;
  /** What waits for its user, or for its chat to be opened. */
  #waiting: Unsent[];
  /** The accounts whose owner has been asked for, and the turns whose chat has been opened. */
  readonly #tried = new WeakSet<object>();

  constructor(chat: Chat) {
    this.#chat = chat;
    this.#apiUrl = chat.apiUrl;
    this.#waiting = readUnsent(this.#apiUrl);
  }

  watch(unmounted: AbortSignal): void {
    if (unmounted.aborted) return;
    const chat = this.#chat;
    const check = (): void => {
      // This comes before a chat that has just opened goes on with its calls.
      if (this.#waiting[0]) queueMicrotask(() => void chat.with(this.#giveBack));
    };
    let { status } = chat.snapshot.get();
    const unwatch = chat.snapshot.subscribe(() => {
      const before = status;
      status = chat.snapshot.get().status;
      const isAccepted = before === "submitted" && status !== before && status !== "error";
      if (isAccepted) chat.account.get().transport.needsSignIn = false;
      check();
    });
    const store = (): void => this.#write([...this.#waiting, ...this.#unsent()]);
    // A page that the Back button revives still has its own, and another may have taken the rest.
    const onShow = ({ persisted }: PageTransitionEvent) => persisted && this.#write([]);
    chat.onUserLeaving = () => this.#keep([...this.#waiting, ...this.#unsent()]);
    window.addEventListener("pagehide", store);
    window.addEventListener("pageshow", onShow);
    unmounted.addEventListener("abort", () => {
      store();
      unwatch();
      this.#waiting = [];
      chat.onUserLeaving = undefined;
      window.removeEventListener("pagehide", store);
      window.removeEventListener("pageshow", onShow);
    });
    check();
  }

  #unsent(): Unsent[] {
    const chat = this.#chat;
    const { user, transport, isStored } = chat.account.get();
    if (!transport.needsSignIn) return [];
    const found = chat.with((conversation) => conversation.unsent());
    const messages = Array.isArray(found) ? found : [];
    const asked = messages.filter(({ role }) => role === "user");
    const [step] = messages.filter(({ role }) => role === "assistant").map(fromLastCalls);
    // Answers are of no use without their chat.
    const isChatKept = isStored || chat.options.onMessagesChange;
    const reply = step && isChatKept && answersIn(step)[0] ? step : undefined;
    const { drafts } = queueOf(chat);
    if (!reply && !asked[0] && !drafts[0]) return [];
    const who = { user: user?.toString(), owner: transport.owner };
    const { chatId, notes } = chat.snapshot.get();
    const refused = [...notes].flatMap(([id, note]) => (note.isUnsent ? id : []));
    return [{ ...who, leftAt: Date.now(), chatId, reply, refused, asked, drafts }];
  }

  readonly #giveBack = (conversation: Conversation): void => {
    const waiting = this.#waiting;
    const rest = waiting.flatMap((unsent) => {
      const now = this.#chat.snapshot.get();
      const hasFailedToOpen = now.status === "error" && now.messages.length === 0;
      if (now !== conversation.snapshot.get() || now.isOpening) return unsent;
      const isTheirs = this.#isTheirs(unsent);
      if (isTheirs === false) return [];
      if (!isTheirs || hasFailedToOpen || this.#opensChatOf(unsent)) return unsent;
      return this.#restore(conversation, unsent);
    });
    if (waiting.some((unsent, at) => unsent !== rest[at])) this.#keep(rest);
  };

  /** Nothing, while that is not known yet. */
  #isTheirs({ user, owner, leftAt }: Unsent): boolean | undefined {
    const account = this.#chat.account.get();
    if (user === undefined && !owner) return Date.now() - leftAt < SIGN_IN_MS;
    if (user !== undefined && user !== account.user?.toString())
      return (account.user ?? null) === null ? undefined : false;
    if (!owner) return true;
    if (account.transport.owner) return owner === account.transport.owner;
    if (!this.#tried.has(account)) {
      this.#tried.add(account);
      // The app is not told of a refusal, since this may be its sign-in page.
      account
        .store()
        .then((store) => store.list())
        .then(
          () => this.#chat.with(this.#giveBack),
          () => {},
        );
    }
    return undefined;
  }

  /** Signing out has closed the chat, unless the app chooses which one shows. */
  #opensChatOf(unsent: Unsent): boolean {
    const chat = this.#chat;
    const { chatId, reply, asked } = unsent;
    const isFree = chat.options.chats && chat.options.chatId === undefined;
    // The first message names a chat, so that chat is not stored yet.
    const isStored = chatId !== null && (reply ?? (asked[0] && asked[0].id !== chatId));
    if (!isFree || !isStored || chat.snapshot.get().chatId || this.#tried.has(unsent)) return false;
    this.#tried.add(unsent);
    chat.openChat(chatId);
    return true;
  }

  /** Returns what is left to wait for another chat. */
  #restore(conversation: Conversation, unsent: Unsent): Unsent | [] {
    const chat = this.#chat;
    const now = chat.snapshot.get();
    const { reply, asked, drafts } = unsent;
    const isOtherChat = now.chatId !== unsent.chatId;
    if (isOtherChat && reply && !asked[0] && !drafts[0]) return unsent;
    const { messages, toPost, leftOver } = merge(now, unsent);
    // This may be a page on the way to signing in.
    if (toPost[0] || leftOver[0] || drafts[0]) chat.account.get().transport.needsSignIn = true;
    if (toPost[0]) {
      const error = Object.assign(new Error(NOT_SENT), { details: { code: "unsent" } });
      for (const call of approvedCalls(messages)) {
        // A Retry may have been on its way when the user left.
        const isUnsent = unsent.refused?.includes(call.toolCallId);
        const key = keyOf(messages.at(-1) as UIMessage, call);
        conversation.note(call.toolCallId, { isUnsent });
        if (!isUnsent) conversation.journal.record(key, "running");
      }
      conversation.putBack(messages, error, toPost);
    }
    const written = leftOver.map((message) => ({ text: textOf(message), files: filesOf(message) }));
    const queue = queueOf(chat);
    // A `<Pilot>` that React only hid still has its own.
    const isLost = ({ text }: Draft) => !queue.drafts.some((it) => it.text === text);
    queue.takeBack(...written, ...drafts.filter(isLost));
    return isOtherChat && reply ? { ...unsent, asked: [], drafts: [] } : [];
  }

  #keep(waiting: Unsent[]): void {
    this.#waiting = waiting;
    this.#write(waiting);
  }

  #write(all: Unsent[]): void {
    writeUnsent(this.#apiUrl, all);
  }
}
