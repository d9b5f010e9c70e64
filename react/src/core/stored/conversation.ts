import { type FileUIPart, generateId, type UIMessage, type UIMessageChunk } from "ai";
import { type Cause, Conversation } from "../conversation.js";
import { approvedCalls, type Call, callsOf, filesOf, keyOf, waitingCalls } from "../history.js";
import { Journal } from "../journal.js";
import { toError } from "../json.js";
import { stateOf } from "../outcomes.js";
import { isBadRequest, isChatError, isStopLost, needsCredentials } from "../refusals.js";
import { callsReplaced, MOST_REPLACED } from "../replaced.js";
import { readReply } from "../reply.js";
import { isOverALimit, isTooLarge, RequestError } from "../request-error.js";
import { type Host, PROMPT_SECONDS, TurnLoop } from "../turn-loop.js";
import { CUT_OFF, errorOf } from "../unfinished.js";
import { type ChatStore, type StoredChat, within } from "./chat-store.js";
import { isTransient, withRetries } from "./connection.js";
import { stillAsks, withEarlier, withNewest } from "./copy.js";
import { CopyState } from "./copy-state.js";
import { StoredFiles } from "./files.js";
import { LateResultPoll } from "./late-result-poll.js";
import { Outbox } from "./outbox.js";
import { keepRenewing } from "./renewal.js";
import { OtherTabs } from "./tabs.js";
import { Watcher } from "./watcher.js";

// A Stop takes longer than this when it waits for an approved tool.
const SLOW_STOP_MS = 300;
const NEVER = new AbortController().signal;

export interface Opening {
  chatId: string | null;
  /** Whether the id is the app's, so that the chat keeps it though nothing is stored yet. */
  keepsId: boolean;
  /** Whether the user comes from another chat, and not from a reload of this one. */
  wasElsewhere: boolean;
}

/** A chat that the endpoint keeps. The page posts what is new, and shows a copy. */
export class StoredConversation extends Conversation {
  readonly files = new StoredFiles((url) => {
    const file = this.#store.file(this.id, url);
    file.catch(this.#report);
    return file;
  });

  protected override loop = new TurnLoop(this, {
    exchange: (signal) => this.#exchange(signal),
    claim: (call, signal, isAnswered) => this.#claim(call, signal, isAnswered),
    onChunk: (chunk) => this.#onChunk(chunk),
    onSettling: () => {
      this.#outbox.answered = this.now.messages.at(-1)?.id;
      this.#onRetry = () => this.runTurn(this.now.messages);
    },
    onAsk: (call, signal) => {
      // If this fails, the question is still open here. Only a reload could then skip it.
      const ask = () => this.#store.ask(this.id, this.#naming(call));
      withRetries(ask, signal, () => {}).catch(() => {});
    },
    keepResults: (signal) => this.#keep(this.#outbox.answers(this.now.messages), signal),
    keepLate: (message) => void this.#keepLate(message).catch(this.#report),
  });

  readonly #store: ChatStore;
  readonly #opening: Opening;
  readonly #copy = new CopyState();
  readonly #outbox = new Outbox(this.files);
  readonly #tabs = new OtherTabs(() => this.id);
  readonly #left = new AbortController();
  readonly #watcher = new Watcher({
    now: () => this.now,
    change: (change) => this.stream(change),
    // The endpoint has answered before, so this is an outage and no mistake in the set-up.
    get: (signal) => this.#retrying(() => this.#get(), signal, Infinity),
    take: (chat) => this.#take(chat),
    follow: async (signal, onMessage) => {
      const response = await this.#store.follow(this.id, signal);
      // The reply comes from its start, so it continues no message.
      const messages = this.now.messages.filter(({ role }) => role === "user");
      const onChunk = (chunk: UIMessageChunk) => this.loop.onChunk(chunk);
      if (response) await readReply(response, { messages, signal, onMessage, onChunk });
    },
    tabs: this.#tabs,
  });
  readonly #lateResults = new LateResultPoll({
    messages: () => this.now.messages,
    show: (messages) => this.update({ messages }),
    get: () => this.#store.get(this.id),
    tabs: this.#tabs,
    left: this.#left.signal,
  });
  /** What Retry does, which depends on the request that may fail. */
  #onRetry: (() => Promise<void>) | undefined;

  constructor(host: Host, store: ChatStore, opening: Opening) {
    const { chatId } = opening;
    super(host, { chatId, isOpening: chatId !== null });
    this.#store = store;
    this.#opening = opening;
    this.#tabs.addEventListener("change", () => {
      this.#copy.markStale();
      if (!document.hidden) void this.refresh();
    });
    if (chatId !== null) void this.#reload();
  }

  override async sendMessage(text: string, files?: FileUIPart[]): Promise<void> {
    while (this.#copy.is("loading")) await this.#copy.done;
    await super.sendMessage(text, files);
  }

  protected async resume(): Promise<void> {
    await this.#onRetry?.();
  }

  unsent(): UIMessage[] {
    const { asked, before } = this.replacement ?? {};
    return this.#outbox.among(this.now.messages).filter((it) => !before || it !== asked);
  }

  protected override bringBack(): void {
    const { asked, before } = this.replacement ?? {};
    if (asked && before) {
      this.#outbox.drop(asked);
      this.#outbox.cause = { kind: "send" };
    }
    super.bringBack();
  }

  override putBack(messages: UIMessage[], error: Error, toPost: UIMessage[]): void {
    this.#copy.supersede();
    this.#outbox.putBack(toPost);
    this.#onRetry = () => this.#resumeFrom(messages.at(-1) as UIMessage);
    super.putBack(messages, error, toPost);
  }

  override async takeBack(): Promise<UIMessage | undefined> {
    const last = this.now.messages.at(-1) as UIMessage;
    // A message is still on its way once the user has left, and nothing here would show its refusal.
    const error = this.hasLeft ? await this.#outbox.refusal : this.now.error;
    const isRefused = this.hasLeft
      ? isOverALimit(error) || needsCredentials(error) || isChatError(error, "not_found")
      : await super.takeBack();
    // One that was too large has been dropped already.
    return isRefused && (this.#outbox.drop(last) || isTooLarge(error)) ? last : undefined;
  }

  override stop(): void {
    if (!this.isBusy) return;
    const { messages } = this.now;
    const last = messages.at(-1) as UIMessage;
    const isPaying = approvedCalls(messages).some(
      (call) => this.journal.stateOf(call, keyOf(last, call)) === "running",
    );
    super.stop();
    const stopped = this.#stopRun(last.id);
    // An approved tool finishes in spite of Stop, and the turn lasts until it has.
    const outlast = (shown: UIMessage[]) =>
      this.runTurn(shown, (signal) => stopped.then(() => this.#join(signal)));
    if (isPaying) void outlast(messages);
    else if (waitingCalls(messages)[0]) void this.#ifApprovedElsewhere(stopped, messages, outlast);
  }

  override leave(): void {
    // The list marks a chat that waits.
    if (this.isBusy) this.#store.onListChange();
    super.leave();
    this.#left.abort();
    this.#tabs.close();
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
    if (chatId === null || this.hasLeft || this.#copy.done) return;
    if (status !== "ready" && status !== "waiting" && status !== "error") return;
    const isNewest = this.#copy.supersede();
    await this.#get().then(
      (chat) => {
        // A chat that is still missing keeps saying that it was deleted.
        if (!chat && isChatError(this.now.error, "not_found")) return;
        if (!isNewest() || this.now.status !== status) return;
        if (status === "waiting") {
          const asked = this.host.prompt.get()?.callId;
          if (this.now.messages.at(-1) !== messages.at(-1) || stillAsks(chat, asked)) return;
          // A call that asks midway is this tab's to finish.
          const [call] = waitingCalls(messages);
          const key = call && keyOf(messages.at(-1) as UIMessage, call);
          if (call && key && this.journal.stateOf(call, key) === "running") return;
        }
        if (status !== "error" || this.#isOverError(chat)) this.#show(chat);
      },
      (error) => {
        if (isChatError(error, "not_found")) return isNewest() && this.#showDeleted();
        // The app has been told of the error that is showing.
        if (status !== "error") this.#report(error);
      },
    );
  }

  protected override ask(messages: UIMessage[], cause: Cause): Promise<void> {
    const hasFiles = filesOf(messages.at(-1) as UIMessage).length > 0;
    // The page learns of new branches, and of its files' URLs, only from the endpoint's copy.
    if (cause.kind !== "send" || hasFiles || this.now.status !== "ready") this.#copy.markStale();
    const dropped = this.journal.close(this.now.messages.slice(messages.length));
    const replaced = [...callsReplaced(dropped), ...this.now.replaced].slice(0, MOST_REPLACED);
    this.now = { ...this.now, replaced };
    this.#outbox.cause = cause;
    this.#copy.supersede();
    return super.ask(messages, cause);
  }

  protected withLoop(act: (loop: TurnLoop) => Promise<void>): Promise<void> {
    return act(this.loop);
  }

  #naming({ toolCallId }: Call) {
    return { messageId: this.now.messages.at(-1)?.id, toolCallId };
  }

  async #claim(call: Call, signal: AbortSignal, isAnswered: boolean): Promise<() => void> {
    const fields = {
      ...this.#naming(call),
      token: generateId(),
      answered: isAnswered || undefined,
    };
    const claim = () => this.#store.claim(this.id, fields);
    await this.#retrying(claim, signal);
    this.#tabs.tell();
    return keepRenewing(claim, this.#report);
  }

  async #keep(messages: UIMessage[], signal: AbortSignal): Promise<void> {
    await this.#retrying(() => this.#store.keepResults(this.id, messages), signal);
    this.#tabs.tell();
  }

  async #keepLate(message: UIMessage): Promise<void> {
    const { messages, status } = this.now;
    const wasLeftRunning =
      this.hasLeft && status === "running" && messages.at(-1)?.id === message.id;
    if (!wasLeftRunning || waitingCalls(messages)[0]) return this.#keep([message], NEVER);
    // The handler has had its effect, so the run gets its result and goes on unwatched.
    const reply = this.loop.expectReply(this.#left.signal);
    const response = await this.#deliver(this.#left.signal, reply.connection);
    await reply.read(response).catch(() => {});
  }

  async #exchange(signal: AbortSignal, mayResume = true): Promise<void> {
    const posted = this.now.messages.at(-1) as UIMessage;
    // The endpoint runs nothing twice for the same request, and streams its reply from the start.
    this.#onRetry = () => this.#resumeFrom(posted);
    const reply = this.loop.expectReply(signal);
    const response = await this.#deliver(signal, reply.connection);
    try {
      await reply.read(response);
      return await this.#fetchReplaced();
    } catch (error) {
      if (!isTransient(error) || signal.aborted) throw error;
    }

    this.#onRetry = () => this.#reload();
    const failure = this.#failureOf(await this.#watcher.rejoin(signal));
    if (!failure) return;
    // Its worker has probably died. If a tool may have taken effect, the user decides what comes next.
    const calls = callsOf(this.now.messages.at(-1));
    if (!mayResume || calls.some((call) => stateOf(call) === "unknown")) throw failure.error;
    this.update({ messages: this.#upTo(failure.asked), status: "submitted" });
    await this.#exchange(signal, false);
  }

  /** Only the endpoint knows what the chat's other versions did, which a question has to say. */
  async #fetchReplaced(): Promise<void> {
    if (!Object.keys(this.now.branches)[0] || !waitingCalls(this.now.messages)[0]) return;
    const chat = await this.#store.get(this.id).catch(() => undefined);
    if (chat?.replaced) this.update({ replaced: chat.replaced });
  }

  #onChunk(chunk: UIMessageChunk): void {
    if (chunk.type !== "data-pilot-previous") return;
    const { messages } = this.now;
    const previous = messages[messages.findLastIndex(({ role }) => role === "user") - 1];
    if (previous?.id !== (chunk.data as { id: string }).id) this.#copy.markStale();
  }

  protected override turnEnded(error: Error | undefined): void {
    if (isChatError(error, "not_found") && this.#outbox.known) {
      this.#store.report(error);
      return void this.#showDeleted();
    }
    const wasAnsweredElsewhere =
      isChatError(error, "conflict") && this.now.messages.at(-1)?.role === "assistant";
    super.turnEnded(wasAnsweredElsewhere ? undefined : error);
    if (error && !wasAnsweredElsewhere) this.#store.report(error);
    if (wasAnsweredElsewhere) {
      void this.#reload();
      // The question that it answered is gone, so it becomes a message.
      if (this.loop.typedReason) void this.sendMessage(this.loop.typedReason);
    } else if (this.#copy.is("stale")) {
      void this.refresh();
    }
    this.#lateResults.start();
  }

  /** What the user has sent is still retried once they have gone to another chat, but not after Stop. */
  #deliver(turn: AbortSignal, connection: AbortSignal): Promise<Response> {
    const stopped = new AbortController();
    turn.addEventListener("abort", () => this.hasLeft || stopped.abort());
    const delivery = this.#retrying(() => this.#post(turn, connection), stopped.signal);
    this.#outbox.refusal = delivery.then(() => undefined, toError);
    delivery.catch((error) => this.hasLeft && !stopped.signal.aborted && this.#report(error));
    return delivery;
  }

  /** Whether the user has seen to the error in another tab, and nothing here waits for Retry. */
  #isOverError(chat: StoredChat | undefined): boolean {
    if (!chat) return false;
    const { messages, error } = this.now;
    if (!this.#outbox.isEmpty) return this.#outbox.isOvertaken(messages, chat);
    if (isStopLost(error) && !waitingCalls(chat.messages)[0]) return true;
    return chat.running || !(chat.error || error instanceof RequestError);
  }

  async #post(signal: AbortSignal, connection: AbortSignal): Promise<Response> {
    const outbox = this.#outbox;
    const isUsers = this.now.messages.at(-1)?.role === "user";
    const { fields, answered, onDelivered } = outbox.turn(this.now.messages);
    // A Stop that is on its way names the message that an edit or a regeneration posts again.
    const stopping = outbox.cause.kind === "send" ? undefined : this.#copy.done;
    const body = Promise.all([this.fields(), stopping]).then(([page]) => ({
      ...page,
      ...fields,
    }));
    try {
      const post = () => this.#store.post(this.id, body, connection);
      const response = await this.loop.posting(post).finally(this.#tabs.tell);
      if (answered === outbox.answered && !signal.aborted) outbox.answered = undefined;
      this.loop.typedReason = undefined;
      onDelivered();
      // The endpoint has the old version from now on, in a branch.
      if (!signal.aborted) this.replacement = undefined;
      return response;
    } catch (error) {
      if (isBadRequest(error) && !isChatError(error, "not_found")) outbox.dropMessages();
      if (!isUsers || !answered || !isChatError(error, "conflict") || signal.aborted) throw error;
      // The calls were answered elsewhere, which is no reason to lose the user's message.
      outbox.answered = undefined;
      return this.#post(signal, connection);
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

  async #resumeFrom(posted: UIMessage): Promise<void> {
    const shown = this.now.messages;
    this.#copy.supersede();
    this.#copy.markStale();
    await this.runTurn(this.#upTo(posted));
    // A Retry that was refused has streamed nothing, and the cards must still say how calls ended.
    const { error, messages } = this.now;
    if (needsCredentials(error) && messages.at(-1) === posted) this.update({ messages: shown });
  }

  /** How the last run failed, if it did. Retry then goes on from its last stored step. */
  #failureOf(chat: StoredChat | undefined): { error: Error; asked: UIMessage } | undefined {
    const asked = this.now.messages.findLast(({ role }) => role === "user");
    if (!chat?.error || !asked) return undefined;
    this.#outbox.cause = { kind: "send" };
    this.#onRetry = () => this.#resumeFrom(asked);
    return { error: Object.assign(new Error(chat.error), { details: chat.errorDetails }), asked };
  }

  async #stopRun(messageId: string): Promise<void> {
    const turn = { messageId, messages: this.#outbox.answers(this.now.messages) };
    const stopped = this.#store.stop(this.id, turn, (request) => this.#retrying(request, NEVER));
    const isNewest = this.#copy.supersede();
    const stop = async (): Promise<void> => {
      try {
        await stopped;
        this.#tabs.tell();
        this.#store.onListChange();
        if (this.#outbox.answered === messageId) this.#outbox.answered = undefined;
      } catch (error) {
        this.#report(error);
        if (!isNewest() || isChatError(error, "conflict")) return;
        // A turn that waits for this Stop would put another error in its place.
        this.abortTurn();
        this.#fail(Object.assign(toError(error), { isStopLost: true }), () =>
          this.#stopRun(messageId),
        );
      }
    };
    await this.#copy.during("stopping", stop());
    if (this.now.status === "ready") await this.refresh();
  }

  /** A Stop cancels nothing that another device has approved, so its cards must not say so. */
  async #ifApprovedElsewhere(
    stopped: Promise<void>,
    messages: UIMessage[],
    outlast: (shown: UIMessage[]) => Promise<void>,
  ): Promise<void> {
    if (await within(SLOW_STOP_MS, stopped)) return;
    const chat = await this.#store.get(this.id).catch(() => undefined);
    if (chat?.running && this.#copy.is("stopping") && !this.isBusy && !this.hasLeft)
      await outlast(new Journal().forget(messages, () => true));
  }

  #reload(): Promise<void> {
    return this.#load(() => this.#get());
  }

  /** Nothing, for a chat that was never stored. It fails for one that was. */
  async #get(): Promise<StoredChat | undefined> {
    const { known } = this.#outbox;
    const chat = await this.#store.get(this.id);
    if (!chat && known) throw deleted();
    return chat;
  }

  /** Empties the chat, but for the user's new messages. Those would start another. */
  #showDeleted(): void {
    this.endTurn();
    const { typedReason } = this.loop;
    const messages = this.unsent().filter(({ role }) => role === "user");
    if (typedReason)
      messages.push({
        id: generateId(),
        role: "user",
        parts: [{ type: "text", text: typedReason }],
      });
    this.#outbox.dropMessages();
    this.#outbox.known = undefined;
    this.#take(undefined);
    if (messages[0]) this.putBack(messages, deleted(), messages);
    else this.update({ status: "ready", error: deleted(), isReconnecting: false });
    this.#store.onListChange();
  }

  /** Replaces the page's copy, after any load that is under way. */
  #load(fetch: () => Promise<StoredChat | undefined>): Promise<void> {
    const isNewest = this.#copy.supersede();
    const loading = Promise.resolve(this.#copy.done)
      .then(() => this.#retrying(fetch, this.#left.signal))
      .then(
        (chat) => isNewest() && this.#show(chat),
        (error) => {
          if (!isNewest()) return;
          this.#fail(error, () => {
            this.update({ isOpening: this.now.messages.length === 0 });
            return this.#load(fetch);
          });
        },
      );
    return this.#copy.during("loading", loading);
  }

  #fail(error: unknown, again: () => Promise<void>): void {
    if (isChatError(error, "not_found") && this.#outbox.known) return void this.#showDeleted();
    this.replacement = undefined;
    this.#onRetry = () => {
      this.update({ status: "ready", error: undefined });
      return again();
    };
    this.update({ status: "error", error: toError(error), isOpening: false });
    if (!this.hasLeft) this.#store.report(error);
  }

  /** For a request whose failure may not show. A 409 only says that another tab came first. */
  readonly #report = (error: unknown): void => {
    if (!isChatError(error, "conflict")) this.#store.report(error);
  };

  #take(chat: StoredChat | undefined): void {
    this.#copy.markCurrent();
    this.#outbox.answered = this.loop.typedReason = undefined;
    this.replacement = undefined;
    this.#outbox.known = chat?.messages.findLast(({ role }) => role === "user")?.id;
    if (!chat && !this.#opening.keepsId) {
      this.missingId = this.id;
      this.id = generateId();
      this.now = { ...this.now, chatId: null };
    }
    const copy = withNewest(this.now, chat ?? { messages: [], running: false }, this.files);
    const last = copy.messages.at(-1) as UIMessage;
    const hasStarted = (call: Call) => Boolean(chat?.started?.includes(call.toolCallId));
    // The user may have changed the page since these calls were made, and may only be reading.
    const wasLeft =
      (this.now.isOpening && this.#opening.wasElsewhere) || (chat?.waited ?? 0) > PROMPT_SECONDS;
    for (const call of waitingCalls(copy.messages)) {
      this.journal.record(keyOf(last, call), hasStarted(call) ? "running" : "waiting");
      if (wasLeft) this.loop.mustAsk.add(keyOf(last, call));
    }
    // The page that started these has gone.
    if (!chat?.elsewhere) copy.messages = this.journal.forget(copy.messages, hasStarted);
    const unsent = this.#outbox.missingFrom(copy.messages);
    if (!chat?.running && !waitingCalls(copy.messages)[0]) copy.messages.push(...unsent);
    this.stream({ ...copy, replaced: chat?.replaced ?? [], isOpening: false });
    this.#lateResults.start();
  }

  #show(chat: StoredChat | undefined): void {
    this.abortTurn();
    const { wasElsewhere, keepsId } = this.#opening;
    // The user has picked it from a list that was out of date.
    if (!chat && this.now.isOpening && wasElsewhere && !keepsId) return void this.#showDeleted();
    if (this.now.isOpening) this.events.restored = chat?.ended ?? [];
    this.#take(chat);
    if (this.hasLeft) return;
    if (chat?.running || (chat && waitingCalls(this.now.messages)[0])) {
      void this.runTurn(this.now.messages, (signal) => this.#join(signal, chat));
    } else {
      const failure = this.#failureOf(chat)?.error;
      // Whoever could read the chat has signed in since.
      const error = failure && chat?.errorDetails?.code === "auth" ? errorOf(CUT_OFF) : failure;
      this.update({ status: error ? "error" : "ready", error });
    }
  }

  /** Watches a turn that this page did not post, and takes it over where it rests. */
  async #join(signal: AbortSignal, opened?: StoredChat): Promise<void> {
    signal.throwIfAborted();
    this.#onRetry = () => this.#reload();
    const failure = this.#failureOf(await this.#watcher.watch(signal, opened));
    if (failure) throw failure.error;
    await this.loop.takeOver(signal);
  }
}

function deleted(): Error {
  return new RequestError("This chat was deleted.", 404, true, undefined, { code: "not_found" });
}
