import { type FileUIPart, generateId, type UIMessage, type UIMessageChunk } from "ai";
import { type Cause, Conversation, type Host } from "../conversation.js";
import { approvedCalls, type Call, callsOf, filesOf, waitingCalls } from "../history.js";
import { toError } from "../json.js";
import { outcomeOf } from "../outcomes.js";
import { readReply } from "../reply.js";
import {
  isAuthError,
  isBadRequest,
  isChatError,
  isOverALimit,
  isTooLarge,
  RequestError,
} from "../request-error.js";
import type { ChatStore, StoredChat } from "./chat-store.js";
import { isTransient, withRetries } from "./connection.js";
import { stillAsks, withEarlier, withNewest } from "./copy.js";
import { StoredFiles } from "./files.js";
import { Outbox } from "./outbox.js";
import { OtherTabs } from "./tabs.js";
import { Watcher } from "./watcher.js";

// The endpoint takes a handler for interrupted once its claim is 15 seconds old.
const RENEW_MS = 5000;
const MOST_REFUSED_RENEWALS = 3;
const NEVER = new AbortController().signal;

/** A chat that the endpoint keeps. The page posts what is new, and shows a copy. */
export class StoredConversation extends Conversation {
  readonly files = new StoredFiles((url) => {
    const file = this.#store.file(this.id, url);
    file.catch(this.#report);
    return file;
  });

  readonly #store: ChatStore;
  readonly #outbox = new Outbox(this.files);
  readonly #tabs = new OtherTabs(() => this.id);
  readonly #left = new AbortController();
  readonly #watcher = new Watcher({
    now: () => this.now,
    change: (change) => this.stream(change),
    // The endpoint has answered before, so this is an outage and no mistake in the set-up.
    get: (signal) => this.#retrying(() => this.#store.get(this.id), signal, Infinity),
    take: (chat) => this.#take(chat),
    follow: async (signal, onMessage) => {
      const response = await this.#store.follow(this.id, signal);
      // The reply comes from its start, so it continues no message.
      const messages = this.now.messages.filter(({ role }) => role === "user");
      const onChunk = (chunk: UIMessageChunk) => this.onChunk(chunk);
      if (response) await readReply(response, { messages, signal, onMessage, onChunk });
    },
    tabs: this.#tabs,
  });
  /** Whether the id is the app's, so that the chat keeps it though nothing is stored yet. */
  readonly #keepsId: boolean;
  /** Whether the endpoint's copy has, or may have, something that the page's lacks. */
  #isStale = false;
  /** Counts turns and loads. A copy that was asked for before the newest of them is out of date. */
  #version = 0;
  #loading: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;
  /** Why the newest delivery failed, once it has ended. */
  #refusal: Promise<unknown> | undefined;
  /** What Retry does. */
  #again: (() => Promise<void>) | undefined;

  constructor(host: Host, store: ChatStore, chatId: string | null, keepsId: boolean) {
    super(host, { chatId, isOpening: chatId !== null });
    this.#store = store;
    this.#keepsId = keepsId;
    this.#tabs.addEventListener("change", () => {
      this.#isStale = true;
      if (!document.hidden) void this.refresh();
    });
    if (chatId !== null) void this.#reload();
  }

  override async sendMessage(text: string, files?: FileUIPart[]): Promise<void> {
    while (this.#loading) await this.#loading;
    await super.sendMessage(text, files);
  }

  async retry(): Promise<void> {
    if (this.now.status === "error") await this.#again?.();
  }

  unsent(): UIMessage[] {
    return this.#outbox.among(this.now.messages);
  }

  override putBack(messages: UIMessage[], error: Error, toPost: UIMessage[]): void {
    this.#version++;
    this.#outbox.putBack(toPost);
    this.#again = () => this.#resumeFrom(messages.at(-1) as UIMessage);
    super.putBack(messages, error, toPost);
  }

  override async takeBack(): Promise<boolean> {
    const last = this.now.messages.at(-1) as UIMessage;
    // A message is still on its way once the user has left, and nothing here would show its refusal.
    const error = this.hasLeft ? await this.#refusal : this.now.error;
    const isRefused = this.hasLeft ? isOverALimit(error) || isAuthError(error) : super.takeBack();
    // One that was too large has been dropped already.
    return isRefused && (this.#outbox.drop(last) || isTooLarge(error));
  }

  override stop(): void {
    if (!this.isBusy) return;
    const { messages } = this.now;
    super.stop();
    const stopped = this.#stopRun();
    // An approved tool finishes in spite of Stop, and the turn lasts until it has.
    if (approvedCalls(messages).some(({ toolCallId }) => this.started.has(toolCallId)))
      void this.runTurn(messages, (signal) => stopped.then(() => this.#join(signal)));
  }

  override leave(): void {
    const handler = this.isBusy ? this.handler : undefined;
    super.leave();
    this.#left.abort();
    this.#tabs.close();
    // The handler has its effect, so the run gets its result and goes on unwatched.
    const { signal } = this.#left;
    handler
      ?.then(async () => {
        await (waitingCalls(this.now.messages)[0]
          ? this.keepResults(signal)
          : this.#deliver(signal));
      })
      .catch(this.#report);
  }

  async switchBranch(messageId: string, index: number): Promise<void> {
    if (this.isBusy) return;
    const { messages } = this.now;
    const from = messages.findIndex(({ id }) => id === messageId);
    const asked = messages.findLast(({ role }, at) => at <= from && role === "user");
    await this.#load(async () => {
      let chat = await this.#store.branch(this.id, messageId, index).finally(this.#tabs.tell);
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
      this.#report(error);
      // A turn and its Retry matter more, and the user can ask for these again.
      if (this.now.status === "ready") this.#fail(error, () => this.loadEarlier());
    }
  }

  /** Catches up with the endpoint's copy, unless that would disturb anything. It never fails. */
  async refresh(): Promise<void> {
    const { status, messages, chatId } = this.now;
    if (chatId === null || this.hasLeft || this.#loading || this.#stopping || this.handler) return;
    if (status !== "ready" && status !== "waiting" && status !== "error") return;
    const version = ++this.#version;
    await this.#store.get(this.id).then(
      (chat) => {
        if (version !== this.#version || this.now.status !== status) return;
        if (status === "waiting") {
          const asked = this.host.prompt.get()?.callId;
          if (this.now.messages !== messages || stillAsks(chat, asked)) return;
        }
        if (status !== "error" || this.#isOverError(chat)) this.#show(chat);
      },
      // The app has been told of the error that is showing.
      (error) => status === "error" || this.#report(error),
    );
  }

  protected override ask(messages: UIMessage[], cause: Cause): Promise<void> {
    const hasFiles = filesOf(messages.at(-1) as UIMessage).length > 0;
    // The page learns of new branches, and of its files' URLs, only from the endpoint's copy.
    this.#isStale ||= cause.kind !== "send" || hasFiles || this.now.status !== "ready";
    this.#outbox.cause = cause;
    this.#version++;
    return super.ask(messages, cause);
  }

  protected override settleCalls(signal: AbortSignal): Promise<void> {
    this.#outbox.answered = this.now.messages.at(-1)?.id;
    this.#again = () => this.runTurn(this.now.messages);
    return super.settleCalls(signal);
  }

  protected override async claim(call: Call, signal: AbortSignal): Promise<() => void> {
    const messageId = this.now.messages.at(-1)?.id;
    const fields = { messageId, toolCallId: call.toolCallId, token: generateId() };
    const claim = () => this.#store.claim(this.id, fields);
    await this.#retrying(claim, signal);
    this.#tabs.tell();
    // The app may refresh its token in time to save the claim.
    let refusals = 0;
    const onFailure = (error: unknown): void => {
      if (!isAuthError(error)) return;
      if (++refusals === 1) this.#report(error);
      if (refusals === MOST_REFUSED_RENEWALS) clearInterval(renewal);
    };
    const renewal = setInterval(() => claim().then(() => (refusals = 0), onFailure), RENEW_MS);
    return () => clearInterval(renewal);
  }

  protected override async keepResults(signal: AbortSignal): Promise<void> {
    const answers = this.#outbox.answers(this.now.messages);
    await this.#retrying(() => this.#store.keepResults(this.id, answers), signal);
    this.#tabs.tell();
  }

  protected async exchange(signal: AbortSignal, mayResume = true): Promise<void> {
    const posted = this.now.messages.at(-1) as UIMessage;
    // The endpoint runs nothing twice for the same request, and streams its reply from the start.
    this.#again = () => this.#resumeFrom(posted);
    const response = await this.#deliver(signal);
    try {
      return await this.read(response, signal);
    } catch (error) {
      if (!isTransient(error) || signal.aborted) throw error;
    }

    this.#again = () => this.#reload();
    const failure = this.#failureOf(await this.#watcher.rejoin(signal));
    if (!failure) return;
    // Its worker has probably died. If a tool may have taken effect, the user decides what comes next.
    const calls = callsOf(this.now.messages.at(-1));
    if (!mayResume || calls.some((call) => outcomeOf(call) === "interrupted")) throw failure.error;
    this.update({ messages: this.#upTo(failure.asked), status: "submitted" });
    await this.exchange(signal, false);
  }

  protected override onChunk(chunk: UIMessageChunk): void {
    super.onChunk(chunk);
    if (chunk.type !== "data-pilot-previous") return;
    const { messages } = this.now;
    const previous = messages[messages.findLastIndex(({ role }) => role === "user") - 1];
    this.#isStale ||= previous?.id !== (chunk.data as { id: string }).id;
  }

  protected override turnEnded(error: Error | undefined): void {
    const wasAnsweredElsewhere =
      isChatError(error, 409) && this.now.messages.at(-1)?.role === "assistant";
    super.turnEnded(wasAnsweredElsewhere ? undefined : error);
    if (error && !wasAnsweredElsewhere) this.#store.report(error);
    if (wasAnsweredElsewhere) {
      void this.#reload();
      // The question that it answered is gone, so it becomes a message.
      if (this.typedReason) void this.sendMessage(this.typedReason);
    } else if (this.#isStale) {
      void this.refresh();
    }
  }

  /** What the user has sent is still retried once they have gone to another chat, but not after Stop. */
  #deliver(turn: AbortSignal): Promise<Response> {
    const stopped = new AbortController();
    turn.addEventListener("abort", () => this.hasLeft || stopped.abort());
    const delivery = this.#retrying(() => this.#post(turn), stopped.signal);
    this.#refusal = delivery.then(() => undefined, toError);
    delivery.catch((error) => this.hasLeft && !stopped.signal.aborted && this.#report(error));
    return delivery;
  }

  /** Whether the user has seen to the error in another tab, and nothing here waits for Retry. */
  #isOverError(chat: StoredChat | undefined): boolean {
    if (!chat || !this.#outbox.isEmpty) return false;
    return chat.running || !(chat.error || this.now.error instanceof RequestError);
  }

  async #post(signal: AbortSignal): Promise<Response> {
    const outbox = this.#outbox;
    const isUsers = this.now.messages.at(-1)?.role === "user";
    const { fields, answered, onDelivered } = outbox.turn(this.now.messages);
    // A Stop that is on its way names the message that an edit or a regeneration posts again.
    const stopping = outbox.cause.kind === "send" ? undefined : this.#stopping;
    const body = Promise.all([this.fields(), stopping]).then(([page]) => ({
      ...page,
      ...fields,
    }));
    try {
      const response = await this.#store.post(this.id, body, signal).finally(this.#tabs.tell);
      if (answered === outbox.answered && !signal.aborted) outbox.answered = undefined;
      this.typedReason = undefined;
      onDelivered();
      return response;
    } catch (error) {
      if (isBadRequest(error)) outbox.dropMessages();
      if (!isUsers || !answered || !isChatError(error, 409) || signal.aborted) throw error;
      // The calls were answered elsewhere, which is no reason to lose the user's message.
      outbox.answered = undefined;
      return this.#post(signal);
    }
  }

  async #retrying<T>(request: () => Promise<T>, signal: AbortSignal, most?: number): Promise<T> {
    try {
      return await withRetries(request, signal, () => this.update({ isReconnecting: true }), most);
    } finally {
      if (this.now.isReconnecting) this.stream({ isReconnecting: false });
    }
  }

  #upTo(posted: UIMessage): UIMessage[] {
    const at = this.now.messages.findIndex(({ id }) => id === posted.id);
    return [...this.now.messages.slice(0, at), posted];
  }

  #resumeFrom(posted: UIMessage): Promise<void> {
    this.#version++;
    this.#isStale = true;
    return this.runTurn(this.#upTo(posted));
  }

  /** How the last run failed, if it did. Retry then goes on from its last stored step. */
  #failureOf(chat: StoredChat | undefined): { error: Error; asked: UIMessage } | undefined {
    const asked = this.now.messages.findLast(({ role }) => role === "user");
    if (!chat?.error || !asked) return undefined;
    this.#outbox.cause = { kind: "send" };
    this.#again = () => this.#resumeFrom(asked);
    return { error: Object.assign(new Error(chat.error), { details: chat.errorDetails }), asked };
  }

  async #stopRun(): Promise<void> {
    const version = ++this.#version;
    const messageId = this.now.messages.at(-1)?.id;
    this.#isStale = true;
    if (this.handler) {
      // Stopping now would close its call without its result. Those behind it are closed meanwhile,
      // so that no other tab runs them, nor this one after a reload.
      this.keepResults(NEVER).catch(() => {});
      await this.handler;
    }
    if (version !== this.#version) return;
    const turn = { messageId, messages: this.#outbox.answers(this.now.messages) };
    const stopped = this.#store.stop(this.id, turn, (request) => this.#retrying(request, NEVER));
    const stopping = stopped.then(this.#tabs.tell, () => {});
    this.#stopping = stopping;
    try {
      await stopped;
      if (this.#outbox.answered === messageId) this.#outbox.answered = undefined;
    } catch (error) {
      const again = () => this.#stopRun();
      this.#report(error);
      if (version === this.#version && !isChatError(error, 409)) this.#fail(error, again);
    }
    if (this.#stopping === stopping) this.#stopping = undefined;
    if (this.now.status === "ready") await this.refresh();
  }

  #reload(): Promise<void> {
    return this.#load(() => this.#store.get(this.id));
  }

  /** Replaces the page's copy, after any load that is under way. */
  #load(fetch: () => Promise<StoredChat | undefined>): Promise<void> {
    const version = ++this.#version;
    const loading = Promise.all([this.#loading, this.#stopping])
      .then(() => this.#retrying(fetch, this.#left.signal))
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
    if (!this.hasLeft) this.#store.report(error);
  }

  /** For a request whose failure may not show. A 409 only says that another tab came first. */
  readonly #report = (error: unknown): void => {
    if (!isChatError(error, 409)) this.#store.report(error);
  };

  #take(chat: StoredChat | undefined): void {
    this.#isStale = false;
    this.#outbox.answered = this.typedReason = undefined;
    if (!chat && !this.#keepsId) {
      this.id = generateId();
      this.now = { ...this.now, chatId: null };
    }
    for (const id of chat?.started ?? []) this.started.add(id);
    const copy = withNewest(this.now, chat ?? { messages: [], running: false }, this.files);
    const unsent = this.#outbox.missingFrom(copy.messages);
    if (!chat?.running && !waitingCalls(copy.messages)[0]) copy.messages.push(...unsent);
    this.stream({ ...copy, isOpening: false });
  }

  #show(chat: StoredChat | undefined): void {
    this.endTurn();
    if (this.now.isOpening) this.events.restored = chat?.ended ?? [];
    this.#take(chat);
    if (this.hasLeft) return;
    if (chat?.running || (chat && waitingCalls(this.now.messages)[0])) {
      void this.runTurn(this.now.messages, (signal) => this.#join(signal, chat));
    } else {
      const error = this.#failureOf(chat)?.error;
      this.update({ status: error ? "error" : "ready", error });
    }
  }

  /** Watches a turn that this page did not post, and takes it over where it rests. */
  async #join(signal: AbortSignal, opened?: StoredChat): Promise<void> {
    this.#again = () => this.#reload();
    const failure = this.#failureOf(await this.#watcher.watch(signal, opened));
    if (failure) throw failure.error;
    await this.takeOver(signal);
  }
}
