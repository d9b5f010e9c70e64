import { type FileUIPart, generateId, type UIMessage } from "ai";
import type { ChatStore, StoredChat } from "./chat-store.js";
import { type Cause, Conversation, type Host } from "./conversation.js";
import { filesOf, fromLastCalls, waitingCalls } from "./history.js";
import { toError } from "./json.js";
import { isBadRequest, isChatError } from "./request-error.js";
import { withEarlier, withNewest } from "./stored-copy.js";
import { StoredFiles } from "./stored-files.js";

const FOLLOW_AGAIN_MS = 1000;

/** A chat that the endpoint keeps. The page posts what is new, and shows a copy. */
export class StoredConversation extends Conversation {
  readonly files = new StoredFiles((url) => this.#store.file(this.id, url));

  readonly #store: ChatStore;
  /** Whether the id is the app's, so that the chat keeps it though nothing is stored yet. */
  #keepsId = false;
  #cause: Cause = { kind: "send" };
  /** The assistant message whose answers the endpoint may lack. */
  #answered: string | undefined;
  /** The user's messages that the endpoint may lack. They go along with the next one. */
  readonly #undelivered = new Set<UIMessage>();
  /** Whether the endpoint's copy has, or may have, something that the page's lacks. */
  #isStale = false;
  /** Counts turns and loads. A copy that was asked for before the newest of them is out of date. */
  #version = 0;
  #loading: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;
  /** What Retry does. */
  #again: (() => Promise<void>) | undefined;

  constructor(host: Host, store: ChatStore, chatId: string | null) {
    super(host, { chatId, isOpening: chatId !== null });
    this.#store = store;
  }

  open({ keepsId }: { keepsId: boolean }): void {
    this.#keepsId = keepsId;
    if (this.now.isOpening) void this.#load(() => this.#store.get(this.id));
  }

  override async sendMessage(text: string, files?: FileUIPart[]): Promise<void> {
    while (this.#loading) await this.#loading;
    await super.sendMessage(text, files);
  }

  async retry(): Promise<void> {
    if (this.now.status === "error") await this.#again?.();
  }

  override stop(): void {
    if (!this.isBusy) return;
    super.stop();
    void this.#stopRun();
  }

  override leave(): void {
    const handler = this.isBusy ? this.handler : undefined;
    super.leave();
    // The handler has its effect, so the run gets its result and goes on unwatched.
    handler
      ?.then(() => (waitingCalls(this.now.messages)[0] ? null : this.request(AbortSignal.abort())))
      .catch(() => {});
  }

  async switchBranch(messageId: string, index: number): Promise<void> {
    if (this.isBusy) return;
    const { messages } = this.now;
    const from = messages.findIndex(({ id }) => id === messageId);
    const asked = messages.findLast(({ role }, at) => at <= from && role === "user");
    await this.#load(async () => {
      let chat = await this.#store.branch(this.id, messageId, index);
      // The message that the user is looking at must stay, however long the branch after it is.
      while (asked && chat.next && !chat.messages.some(({ id }) => id === asked.id)) {
        const page = await this.#store.get(this.id, chat.next);
        if (!page) return undefined;
        chat = { ...chat, ...withEarlier(chat, page), next: page.next };
      }
      return chat;
    });
  }

  async loadEarlier(): Promise<void> {
    const cursor = this.now.earlier;
    if (!cursor) return;
    try {
      const page = await this.#store.get(this.id, cursor);
      if (page && this.now.earlier === cursor)
        this.update({ ...withEarlier(this.now, page), earlier: page.next });
    } catch (error) {
      // A turn and its Retry matter more, and the user can ask for these again.
      if (this.now.status === "ready") this.#fail(error, () => this.loadEarlier());
    }
  }

  /** Catches up with the endpoint's copy, unless that would disturb anything. It never fails. */
  async refresh(): Promise<void> {
    if (this.now.status !== "ready" || this.now.chatId === null) return;
    if (this.#loading || this.#stopping || this.handler) return;
    const version = ++this.#version;
    await this.#store.get(this.id).then(
      (chat) => version === this.#version && this.#show(chat),
      () => {},
    );
  }

  protected override ask(messages: UIMessage[], cause: Cause): Promise<void> {
    const hasFiles = filesOf(messages.at(-1) as UIMessage).length > 0;
    // The page learns of new branches, and of its files' URLs, only from the endpoint's copy.
    this.#isStale ||= cause.kind !== "send" || hasFiles || this.now.status !== "ready";
    this.#cause = cause;
    this.#version++;
    return super.ask(messages, cause);
  }

  protected override settleCalls(signal: AbortSignal): Promise<void> {
    this.#answered = this.now.messages.at(-1)?.id;
    return super.settleCalls(signal);
  }

  protected async request(signal: AbortSignal): Promise<Response> {
    const last = this.now.messages.at(-1) as UIMessage;
    const isUsers = last.role === "user";
    if (isUsers) this.#undelivered.add(last);
    const known = this.now.messages.findLastIndex((message) => !this.#undelivered.has(message));
    const asked = this.now.messages.slice(known + 1);
    const answers = isUsers ? this.#unposted() : [fromLastCalls(last)];
    const turn = {
      ...(isUsers && this.#cause.kind === "regenerate"
        ? { trigger: "regenerate-message", messageId: this.#cause.replyId }
        : { trigger: "submit-message" }),
      messages: [...answers, ...asked.map((message) => this.files.byReference(message))],
      undelivered: asked.length > 1 ? asked.length - 1 : undefined,
    };
    // The endpoint runs nothing twice for the same request, and streams its reply from the start.
    this.#again = () => this.#resumeFrom(last);
    const body = Promise.all([this.fields(), this.#stopping]).then(([page]) => ({
      ...page,
      ...turn,
    }));
    try {
      const response = await this.#store.post(this.id, body, signal);
      if (answers[0]?.id === this.#answered && !signal.aborted) this.#answered = undefined;
      for (const message of asked) this.#undelivered.delete(message);
      return response;
    } catch (error) {
      if (isBadRequest(error)) this.#undelivered.clear();
      if (!isUsers || !answers[0] || !isChatError(error, 409) || signal.aborted) throw error;
      // The calls were answered elsewhere, which is no reason to lose the user's message.
      this.#answered = undefined;
      return this.request(signal);
    }
  }

  protected override turnEnded(error: Error | undefined): void {
    const wasAnsweredElsewhere =
      isChatError(error, 409) && this.now.messages.at(-1)?.role === "assistant";
    super.turnEnded(wasAnsweredElsewhere ? undefined : error);
    if (wasAnsweredElsewhere) void this.#load(() => this.#store.get(this.id));
    else if (this.#isStale) void this.refresh();
  }

  #unposted(): UIMessage[] {
    return this.now.messages.filter(({ id }) => id === this.#answered).map(fromLastCalls);
  }

  #resumeFrom(posted: UIMessage): Promise<void> {
    const { messages } = this.now;
    const at = messages.findIndex(({ id }) => id === posted.id);
    this.#version++;
    return this.runTurn([...messages.slice(0, at), posted]);
  }

  async #stopRun(): Promise<void> {
    const version = ++this.#version;
    this.#isStale = true;
    // No run is under way while a handler is, and stopping would close the call without its result.
    if (this.handler) await this.handler;
    if (version !== this.#version) return;
    const stopped = this.#store.stop(this.id, this.#unposted());
    const stopping = stopped.catch(() => {});
    this.#stopping = stopping;
    this.#answered = undefined;
    try {
      await stopped;
    } catch (error) {
      const again = () => this.#stopRun();
      if (version === this.#version && !isChatError(error, 409)) this.#fail(error, again);
    }
    if (this.#stopping === stopping) this.#stopping = undefined;
    if (!this.hasLeft) await this.refresh();
  }

  /** Replaces the page's copy, after any load that is under way. */
  #load(fetch: () => Promise<StoredChat | undefined>): Promise<void> {
    const version = ++this.#version;
    const loading = Promise.all([this.#loading, this.#stopping])
      .then(fetch)
      .then(
        (chat) => version === this.#version && this.#show(chat),
        (error) => {
          if (version !== this.#version) return;
          this.#fail(error, () => {
            this.update({ isOpening: this.now.messages.length === 0 });
            return this.#load(fetch);
          });
        },
      )
      .then(() => {
        if (this.#loading === loading) this.#loading = undefined;
      });
    this.#loading = loading;
    return loading;
  }

  #fail(error: unknown, again: () => Promise<void>): void {
    this.#again = () => {
      this.update({ status: "ready", error: undefined });
      return again();
    };
    this.update({ status: "error", error: toError(error), isOpening: false });
  }

  /** Shows the endpoint's copy. It may follow a run or ask for an approval, but runs nothing. */
  #show(chat: StoredChat | undefined, attempt = 0): void {
    this.endTurn();
    this.#isStale = false;
    this.#answered = undefined;
    if (!chat && !this.#keepsId) {
      this.id = generateId();
      this.now = { ...this.now, chatId: null };
    }
    const copy = withNewest(this.now, chat ?? { messages: [], running: false }, this.files);
    this.now = { ...this.now, ...copy, isOpening: false };
    if (this.hasLeft) return;

    const { messages } = this.now;
    const asked = messages.findLast(({ role }) => role === "user");
    if (chat?.running) {
      void this.runTurn(messages, (signal) => this.#follow(signal, attempt));
    } else if (waitingCalls(messages).length > 0) {
      void this.runTurn(messages);
    } else if (chat?.error && asked) {
      this.#cause = { kind: "send" };
      this.#fail(new Error(chat.error), () => this.#resumeFrom(asked));
    } else {
      this.update({ status: "ready", error: undefined });
    }
  }

  async #follow(signal: AbortSignal, attempt: number): Promise<void> {
    this.#again = () => this.#load(() => this.#store.get(this.id));
    // A run can be under way where this worker cannot follow it.
    if (attempt > 1) await new Promise((resolve) => setTimeout(resolve, FOLLOW_AGAIN_MS));
    // However the stream ends, the endpoint's copy tells how the run did.
    await this.#store
      .follow(this.id, signal)
      .then((response) => response && this.read(response, signal))
      .catch(() => {});
    signal.throwIfAborted();
    const chat = await this.#store.get(this.id);
    signal.throwIfAborted();
    this.#show(chat, attempt + 1);
  }
}
