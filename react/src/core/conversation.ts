import { type FileUIPart, generateId, type UIMessage, type UIMessageChunk } from "ai";
import { turnDown } from "./answers.js";
import type { CallRunner, KeptApproval, Turn } from "./call-runner.js";
import { Cell } from "./cell.js";
import {
  approvedCalls,
  type Call,
  callsOf,
  closeCalls,
  endWaitingCalls,
  filesOf,
  textOf,
  waitingCalls,
  withAnswer,
  withCall,
} from "./history.js";
import { toError } from "./json.js";
import { loadTurnCode } from "./load.js";
import { editsOf, markAsked, unmarkAsked } from "./marks.js";
import { type Note, noteFrom } from "./notes.js";
import type { Prompt } from "./prompt.js";
import { isOverALimit, isTooLarge, RequestError } from "./request-error.js";
import { type ChatSnapshot, EMPTY } from "./snapshot.js";
import { TurnEvents, type TurnListeners } from "./turn-events.js";

// A fast model sends hundreds of pieces a second; nobody can read more frames than this.
const FRAME_MS = 40;
const MOUNT_MS = 5000;
const MOUNT_CHECK_MS = 100;

/** What a conversation needs of the page around it. */
export interface Host {
  prompt: Cell<Prompt | undefined>;
  runner(): Promise<CallRunner>;
  /** Resolves once the page shows the effects of everything so far. */
  rendered(): Promise<void>;
  /** The fields of a request that describe the page and the model. */
  fields(): Promise<object>;
  listeners(): TurnListeners;
}

/** Why the user's message is posted: it is new, it has other text, or its reply is replaced. */
export type Cause = { kind: "send" | "edit" } | { kind: "regenerate"; replyId: string | undefined };

/**
 * One open chat and its loop: post, stream the reply, settle its calls one by one, post again.
 * Only this loop runs calls, and only one turn has it, so nothing happens twice. Each chat that is
 * opened gets its own, so whatever arrives late cannot reach another.
 */
export abstract class Conversation {
  readonly snapshot: Cell<ChatSnapshot>;

  protected id: string;
  protected now: ChatSnapshot;
  protected hasLeft = false;
  /** Pending while a handler of the newest turn runs, which may be after Stop. */
  protected handler: Promise<void> | undefined;
  protected readonly host: Host;
  protected readonly events: TurnEvents;
  /** Calls whose handler began, or whose approval was posted. */
  protected readonly started = new Set<string>();
  /** A message that the user typed in place of an answer, until the endpoint has it. */
  protected typedReason: string | undefined;

  readonly #approved = new Map<string, KeptApproval>();
  #turn: AbortController | undefined;
  /** Whether the calls that still wait are cancelled without a question. */
  #isSkipping = false;
  #frame: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host, first: Partial<ChatSnapshot>) {
    this.host = host;
    this.events = new TurnEvents(() => (this.hasLeft ? {} : host.listeners()));
    this.now = { ...EMPTY, ...first };
    this.id = this.now.chatId ?? generateId();
    this.snapshot = new Cell(this.now);
  }

  /** Posts what the endpoint needs in order to go on from `now.messages`, and reads its reply. */
  protected abstract exchange(signal: AbortSignal): Promise<void>;
  /** Gets the right to run a call's handler, which lasts until the returned function is called. */
  protected claim?(call: Call, signal: AbortSignal): Promise<() => void>;
  /** Puts the results so far where a reload cannot lose them. */
  protected keepResults?(signal: AbortSignal): Promise<void>;
  abstract retry(): Promise<void>;
  /** The newest messages, as far back as they hold something that the endpoint may lack. */
  abstract unsent(): UIMessage[];

  async sendMessage(text: string, files: FileUIPart[] = []): Promise<void> {
    const parts = partsOf(text, files);
    if (parts.length === 0) return;
    const { error, status, messages, chatId } = this.now;
    if (this.#turn && (status === "waiting" || status === "running")) {
      const prompt = this.host.prompt.get();
      // A new message would cancel an approval that is not yet posted, so that goes first.
      const hasApproval = approvedCalls(messages).length > 0;
      const isReason = files.length === 0 && (hasApproval ? prompt : prompt?.kind === "confirm");
      if (isReason) return this.#skipCalls(text);
      if (hasApproval) return this.#skipCalls().then(() => this.sendMessage(text, files));
    }
    // A message that was too large would have every later request refused as well.
    if (isTooLarge(error) && messages.at(-1)?.role === "user") {
      this.now = { ...this.now, messages: messages.slice(0, -1) };
    }
    // The first message names the chat, so a saved chat keeps its id.
    const id = chatId === null ? this.id : generateId();
    await this.ask([...this.endTurn(), { id, role: "user", parts }], { kind: "send" });
  }

  async edit(messageId: string, text: string): Promise<void> {
    const at = this.now.messages.findIndex(({ id }) => id === messageId);
    const message = this.now.messages[at];
    if (message?.role !== "user") return;
    if (text === textOf(message)) return this.regenerate(messageId);
    const parts = partsOf(text, filesOf(message));
    if (parts.length === 0) return;
    await this.ask([...this.endTurn().slice(0, at), { ...message, parts }], { kind: "edit" });
  }

  async regenerate(messageId = this.now.messages.at(-1)?.id): Promise<void> {
    const { messages } = this.now;
    const from = messages.findIndex(({ id }) => id === messageId);
    const asked = messages.findLastIndex(({ role }, at) => at <= from && role === "user");
    if (asked < 0) return;
    const reply = messages[asked + 1];
    const replyId = reply?.role === "assistant" ? reply.id : undefined;
    await this.ask(this.endTurn().slice(0, asked + 1), { kind: "regenerate", replyId });
  }

  /** Removes the user's last message if a limit has refused it, and tells whether. The error stays. */
  takeBack(): boolean | Promise<boolean> {
    const { error, status, messages, chatId } = this.now;
    const last = messages.at(-1);
    if (status !== "error" || !isOverALimit(error) || last?.role !== "user") return false;
    const named = chatId === last.id ? null : chatId;
    this.update({ messages: messages.slice(0, -1), status: "ready", chatId: named });
    return true;
  }

  /** Shows a turn that was refused before the user left to sign in. It waits for Retry. */
  putBack(messages: UIMessage[], error: Error, _toPost: UIMessage[]): void {
    this.endTurn();
    this.id = this.now.chatId ?? (messages[0] as UIMessage).id;
    // A Retry may have been on its way when the user left.
    for (const { toolCallId } of approvedCalls(messages)) this.started.add(toolCallId);
    this.update({ messages, status: "error", error, chatId: this.id });
  }

  async undo(callId: string, undo = this.now.notes.get(callId)?.undo): Promise<void> {
    const note = this.now.notes.get(callId);
    if (!undo || note?.undone !== undefined) return;
    this.#note(callId, { undone: "pending" });
    // An undo that throws has not worked, and the card must say so.
    let undone = false;
    try {
      undone = await undo();
    } finally {
      this.#note(callId, { undone });
    }
  }

  addMetadata(messageId: string, more: object): void {
    const messages = this.now.messages.map((message) =>
      message.id === messageId
        ? { ...message, metadata: { ...(message.metadata as object), ...more } }
        : message,
    );
    this.update({ messages });
  }

  stop(): void {
    if (this.isBusy)
      this.update({ messages: this.endTurn(), status: "ready", isReconnecting: false });
  }

  /** The user has gone elsewhere. No call runs and no question opens from now on. */
  leave(): void {
    this.hasLeft = true;
    this.endTurn();
  }

  protected get isBusy(): boolean {
    return this.#turn !== undefined;
  }

  /** Starts the turn that answers the last of these messages. */
  protected ask(messages: UIMessage[], _cause: Cause): Promise<void> {
    this.now = { ...this.now, chatId: this.id };
    return this.runTurn(messages);
  }

  /** Returns the messages with their open calls closed. */
  protected endTurn(): UIMessage[] {
    const turn = this.#turn;
    this.#turn = undefined;
    turn?.abort();
    return closeCalls(this.now.messages, (id) => this.started.has(id));
  }

  protected async runTurn(
    messages: UIMessage[],
    work = (signal: AbortSignal) => this.loop(signal),
  ): Promise<void> {
    this.events.see(this.now);
    const turn = new AbortController();
    this.#turn = turn;
    this.handler = undefined;
    this.#isSkipping = false;
    this.update({ messages, status: "submitted", error: undefined, isReconnecting: false });
    // A message that was sent while its chat was opening still goes, though the user has left.
    if (this.hasLeft) this.endTurn();
    let error: Error | undefined;
    try {
      // A handler may never finish, and a stopped turn does not wait for it.
      await new Promise((resolve, reject) => {
        turn.signal.addEventListener("abort", resolve);
        work(turn.signal).then(resolve, reject);
      });
    } catch (cause) {
      error = toError(cause);
    }
    if (turn.signal.aborted) return;
    this.#turn = undefined;
    this.turnEnded(error);
  }

  protected turnEnded(error: Error | undefined): void {
    this.update({ status: error ? "error" : "ready", error, isReconnecting: false });
  }

  protected async loop(signal: AbortSignal): Promise<void> {
    do {
      try {
        if (waitingCalls(this.now.messages).length > 0) await this.settleCalls(signal);
        this.#isSkipping = false;
        this.update({ status: "submitted" });
        for (const call of callsOf(this.now.messages.at(-1))) this.started.add(call.toolCallId);
        await this.exchange(signal);
      } catch (error) {
        if (signal.aborted || !this.#askAgain(error)) throw error;
      }
    } while (waitingCalls(this.now.messages).length > 0);
  }

  /** Goes on with calls that were found waiting. After a reload, their tools may mount late. */
  protected async takeOver(signal: AbortSignal): Promise<void> {
    const [next] = waitingCalls(this.now.messages);
    if (!next) return;
    for (let ms = 0; ms <= MOUNT_MS; ms += MOUNT_CHECK_MS) {
      const canSettle = await (await this.host.runner()).canSettle(next);
      signal.throwIfAborted();
      if (canSettle) return this.loop(signal);
      await new Promise((resolve) => setTimeout(resolve, MOUNT_CHECK_MS));
    }
    signal.throwIfAborted();
    // This page has no such tool. A stored turn stays as it is on the endpoint, for one that has.
    const ended = endWaitingCalls(this.now.messages, "not_run", () => true);
    this.stream({ messages: closeCalls(ended, (id) => this.started.has(id)) });
  }

  protected async settleCalls(signal: AbortSignal): Promise<void> {
    const { prompt, rendered } = this.host;
    const runner = await this.host.runner();
    const unwatch = prompt.subscribe(() => {
      if (!signal.aborted) this.update({ status: prompt.get() ? "waiting" : "running" });
    });
    try {
      for (const call of waitingCalls(this.now.messages)) {
        signal.throwIfAborted();
        this.update({ status: "running" });
        await rendered();
        signal.throwIfAborted();
        await this.#settle(runner, call, signal);
        if (signal.aborted || this.#isSkipping) continue;
        if (waitingCalls(this.now.messages)[0]) await this.keepResults?.(signal);
      }
      signal.throwIfAborted();
    } finally {
      unwatch();
    }
  }

  #settle(runner: CallRunner, call: Call, signal: AbortSignal): Promise<void> {
    const id = call.toolCallId;
    const messageId = this.now.messages.at(-1)?.id;
    // A reply that is regenerated may use a call's id again.
    const key = `${messageId} ${id}`;
    const mark = (change: (call: Call) => Call): void =>
      this.update({ messages: withCall(this.now.messages, id, change) });
    let handler: Promise<void> | undefined;
    const turn: Turn = {
      signal,
      refused: this.now.notes.get(id)?.refused,
      approved: this.#approved.get(key),
      replaced: this.now.replaced,
      onApprove: (approved) => this.#approved.set(key, approved),
      rendered: this.host.rendered,
      claim: () => this.claim?.(call, signal),
      onAsk: () => {
        if (call.state === "approval-requested") this.started.delete(id);
        else mark(markAsked);
        this.#note(id, { refused: undefined });
        if (this.#isSkipping) this.host.prompt.get()?.refuse("cancelled");
      },
      onStart: (note) => {
        this.handler = handler = settled;
        this.started.add(id);
        this.#note(id, note);
        mark(unmarkAsked);
      },
    };
    const answered = this.#isSkipping
      ? Promise.resolve(turnDown(call, "cancelled"))
      : runner.settle(call, turn);
    const settled: Promise<void> = answered.then((answer) => {
      if (this.handler === handler) this.handler = undefined;
      // A handler that outlives Stop still had its effect, so its message gets the true result.
      const isKept = this.now.messages.some((message) => message.id === messageId);
      if (!signal.aborted || (handler && isKept)) {
        this.update({ messages: withAnswer(this.now.messages, id, answer) });
      }
    });
    return settled;
  }

  /** Opens a question again if the endpoint has refused the user's edits, and tells whether. */
  #askAgain(error: unknown): boolean {
    if (!(error instanceof RequestError)) return false;
    const approved = approvedCalls(this.now.messages);
    const call = approved.find(({ toolCallId }) => toolCallId === error.callId);
    if (!call) return false;
    // The endpoint ran nothing of that request.
    for (const { toolCallId } of approved) this.started.delete(toolCallId);
    this.#note(call.toolCallId, {
      refused: { edits: editsOf(call) ?? {}, problem: error.message },
    });
    const asked = { ...call, state: "approval-requested", approval: { id: call.approval?.id } };
    this.update({ messages: withCall(this.now.messages, call.toolCallId, () => asked as Call) });
    return true;
  }

  /**
   * Cancels the calls that still wait, so that the turn goes on with the answers that it has.
   * Resolves when the turn ends or, without a reason, when it next asks the user.
   */
  #skipCalls(reason?: string): Promise<void> {
    const prompt = this.host.prompt.get();
    this.#isSkipping = true;
    this.typedReason = reason;
    prompt?.refuse(reason && prompt.kind === "confirm" ? "declined" : "cancelled", reason);
    let unwatch: () => void;
    return new Promise<unknown>((resolve) => {
      this.#turn?.signal.addEventListener("abort", resolve);
      unwatch = this.snapshot.subscribe(() => {
        if (!this.isBusy || (!reason && this.now.status === "waiting")) resolve(undefined);
      });
    }).then(() => unwatch());
  }

  /** What a request says about the page, once the page shows the effects of the last call. */
  protected async fields(): Promise<object> {
    await this.host.rendered();
    return this.host.fields();
  }

  protected async read(response: Response, signal: AbortSignal): Promise<void> {
    const { readReply } = await loadTurnCode();
    return readReply(response, {
      messages: this.now.messages,
      signal,
      onMessage: (message) => {
        const { messages } = this.now;
        const before = messages.at(-1)?.role === "assistant" ? messages.slice(0, -1) : messages;
        this.stream({ messages: [...before, message], status: "streaming" });
      },
      onChunk: (chunk) => this.onChunk(chunk),
    });
  }

  protected onChunk(chunk: UIMessageChunk): void {
    const noted = noteFrom(chunk);
    if (noted) this.#note(...noted);
  }

  #note(callId: string, note: Note): void {
    const { notes } = this.now;
    this.stream({ notes: new Map(notes).set(callId, { ...notes.get(callId), ...note }) });
  }

  /** A change that shows with the next frame. */
  protected stream(change: Partial<ChatSnapshot>): void {
    this.now = { ...this.now, ...change };
    this.#frame ??= setTimeout(() => this.#publish(), FRAME_MS);
  }

  /** A change that shows at once. */
  protected update(change: Partial<ChatSnapshot>): void {
    this.now = { ...this.now, ...change };
    this.#publish();
  }

  #publish(): void {
    clearTimeout(this.#frame);
    this.#frame = undefined;
    this.events.onPublish(this.now);
    this.snapshot.set(this.now);
  }
}

function partsOf(text: string, files: FileUIPart[]): UIMessage["parts"] {
  return text.trim() === "" ? files : [...files, { type: "text", text }];
}
