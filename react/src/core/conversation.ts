import { type FileUIPart, generateId, type UIMessage } from "ai";
import { Cell } from "./cell.js";
import { approvedCalls, filesOf, textOf } from "./history.js";
import { Journal } from "./journal.js";
import { toError } from "./json.js";
import type { Note } from "./notes.js";
import type { Undo } from "./offer.js";
import { isOverALimit, isTooLarge, type RequestError } from "./request-error.js";
import { type ChatSnapshot, EMPTY } from "./snapshot.js";
import { TurnEvents } from "./turn-events.js";
import type { Host, TurnLoop } from "./turn-loop.js";

// A fast model sends hundreds of pieces a second; nobody can read more frames than this.
const FRAME_MS = 40;

/** Why the user's message is posted: it is new, it has other text, or its reply is replaced. */
export type Cause = { kind: "send" | "edit" } | { kind: "regenerate"; replyId: string | undefined };

/** An edit or a regeneration that has not replaced anything yet. */
interface Replacement {
  asked: UIMessage;
  cause: Cause;
  /** The chat as it was, until that is showing again. */
  before?: Pick<ChatSnapshot, "messages" | "replaced">;
}

/**
 * One open chat: what the user can do to it, and which turn has it. Each chat that is opened gets
 * its own, so whatever arrives late cannot reach another.
 */
export abstract class Conversation {
  readonly snapshot: Cell<ChatSnapshot>;
  readonly host: Host;
  readonly journal = new Journal();
  readonly events: TurnEvents;
  now: ChatSnapshot;
  /** The id that this chat had, if the endpoint has turned out to have no such chat. */
  missingId: string | undefined;

  protected id: string;
  protected hasLeft = false;
  /** There is none until its code has loaded. */
  protected loop: TurnLoop | undefined;
  protected replacement: Replacement | undefined;

  #turn: AbortController | undefined;
  #frame: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host, first: Partial<ChatSnapshot>) {
    this.host = host;
    // The app hears of a call that ends after the user has left, since that has had its effect.
    this.events = new TurnEvents(host.told, () =>
      this.hasLeft ? { onToolResult: host.listeners().onToolResult } : host.listeners(),
    );
    this.now = { ...EMPTY, ...first };
    this.id = this.now.chatId ?? generateId();
    this.snapshot = new Cell(this.now);
  }

  /** Acts on the loop, which is loaded first if need be. */
  protected abstract withLoop(act: (loop: TurnLoop) => Promise<void>): Promise<void>;
  /** Goes on with a turn that has failed. */
  protected abstract resume(): Promise<void>;
  /** The newest messages, as far back as they hold something that the endpoint may lack. */
  abstract unsent(): UIMessage[];

  async sendMessage(text: string, files: FileUIPart[] = []): Promise<void> {
    const parts = partsOf(text, files);
    if (parts.length === 0) return;
    const { error, status, messages, chatId } = this.now;
    const { loop } = this;
    if (loop && this.#turn && (status === "waiting" || status === "running")) {
      const { signal } = this.#turn;
      const prompt = this.host.prompt.get();
      // A new message would cancel an approval that is not yet posted, so that goes first.
      const hasApproval = approvedCalls(messages).length > 0;
      const isReason = files.length === 0 && (hasApproval ? prompt : prompt?.kind === "confirm");
      if (isReason) return loop.skipCalls(signal, text);
      if (hasApproval) return loop.skipCalls(signal).then(() => this.sendMessage(text, files));
    }
    // A message that was too large would have every later request refused as well.
    if (isTooLarge(error) && !this.replacement && messages.at(-1)?.role === "user") {
      this.now = { ...this.now, messages: messages.slice(0, -1) };
    }
    // The first message names the chat, so a saved chat keeps its id.
    const id = chatId === null ? this.id : generateId();
    await this.ask([...this.endTurn(), { id, role: "user", parts }], { kind: "send" });
  }

  async retry(): Promise<void> {
    if (this.now.status !== "error") return;
    const { replacement } = this;
    if (!replacement) return this.resume();
    const { asked, cause } = replacement;
    // The user may have gone on typing in the editor that the edit returned to.
    const text = cause.kind === "edit" && this.now.edits[asked.id];
    await (text ? this.edit(asked.id, text.trim()) : this.#replace(asked, cause));
  }

  async edit(messageId: string, text: string): Promise<void> {
    const at = this.now.messages.findIndex(({ id }) => id === messageId);
    const message = this.now.messages[at];
    if (message?.role !== "user") return;
    if (text === textOf(message)) return this.regenerate(messageId);
    const parts = partsOf(text, filesOf(message));
    if (parts.length === 0) return;
    await this.#replace({ ...message, parts }, { kind: "edit" });
  }

  /** Keeps what the user has typed in a message's editor, or with nothing forgets it. */
  setEdit(messageId: string, text: string | undefined): void {
    const { [messageId]: _, ...others } = this.now.edits;
    this.update({ edits: text === undefined ? others : { ...others, [messageId]: text } });
  }

  /** The user has closed a message's editor, so Retry must not make an edit that was refused. */
  cancelEdit(messageId: string): void {
    const { asked, cause, before } = this.replacement ?? {};
    if (asked?.id === messageId && cause?.kind === "edit" && !before) {
      this.replacement = undefined;
      this.now = { ...this.now, status: "ready", error: undefined };
    }
    this.setEdit(messageId, undefined);
  }

  /** The edit that is on its way, in the form of `edits`. */
  get sentEdit(): ChatSnapshot["edits"] {
    const { asked, cause, before } = this.replacement ?? {};
    return asked && before && cause?.kind === "edit" ? { [asked.id]: textOf(asked) } : {};
  }

  async regenerate(messageId = this.now.messages.at(-1)?.id): Promise<void> {
    const { messages } = this.now;
    const from = messages.findIndex(({ id }) => id === messageId);
    const asked = messages.findLastIndex(({ role }, at) => at <= from && role === "user");
    if (asked < 0) return;
    const reply = messages[asked + 1];
    const replyId = reply?.role === "assistant" ? reply.id : undefined;
    await this.#replace(messages[asked] as UIMessage, { kind: "regenerate", replyId });
  }

  /** Asks this in place of the message with its id, and of all that follows that. */
  #replace(asked: UIMessage, cause: Cause): Promise<void> {
    const messages = this.endTurn();
    const at = messages.findIndex(({ id }) => id === asked.id);
    if (messages.at(-1) !== asked)
      this.replacement = { asked, cause, before: { messages, replaced: this.now.replaced } };
    return this.ask([...messages.slice(0, at), asked], cause);
  }

  /** Shows the chat as it was before an edit or a regeneration that has come to nothing. */
  protected bringBack(): void {
    if (!this.replacement) return;
    const { before, ...refused } = this.replacement;
    this.now = { ...this.now, ...before, edits: { ...this.sentEdit, ...this.now.edits } };
    this.replacement = refused;
  }

  /** Removes the user's last message if a limit or a deleted chat has refused it, and returns it. The error stays. */
  async takeBack(): Promise<UIMessage | undefined> {
    const { error, status, messages, chatId } = this.now;
    const last = messages.at(-1);
    const isRefused = isOverALimit(error) || (error as RequestError)?.details?.code === "not_found";
    if (status !== "error" || !isRefused || last?.role !== "user") return undefined;
    const named = chatId === last.id ? null : chatId;
    this.update({ messages: messages.slice(0, -1), status: "ready", chatId: named });
    return last;
  }

  /** Shows a turn that was refused before the user left to sign in. It waits for Retry. */
  putBack(messages: UIMessage[], error: Error, _toPost: UIMessage[]): void {
    this.abortTurn();
    this.id = this.now.chatId ?? (messages[0] as UIMessage).id;
    this.update({ messages, status: "error", error, chatId: this.id });
  }

  undo(callId: string, undo?: Undo): Promise<void> {
    return this.withLoop((loop) => loop.undo(callId, undo));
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
    this.abortTurn();
  }

  protected get isBusy(): boolean {
    return this.#turn !== undefined;
  }

  /** Starts the turn that answers the last of these messages. */
  protected ask(messages: UIMessage[], _cause: Cause): Promise<void> {
    this.now = { ...this.now, chatId: this.id };
    return this.runTurn(messages);
  }

  protected abortTurn(): void {
    const turn = this.#turn;
    this.#turn = undefined;
    turn?.abort();
  }

  /** Returns the messages with their open calls closed. */
  protected endTurn(): UIMessage[] {
    this.abortTurn();
    this.bringBack();
    this.replacement = undefined;
    return this.journal.close(this.now.messages);
  }

  protected async runTurn(
    messages: UIMessage[],
    work = (signal: AbortSignal) => this.withLoop((loop) => loop.run(signal)),
  ): Promise<void> {
    this.events.see(this.now.messages);
    const turn = new AbortController();
    this.#turn = turn;
    this.update({ messages, status: "submitted", error: undefined, isReconnecting: false });
    // A message that was sent while its chat was opening still goes, though the user has left.
    if (this.hasLeft) this.abortTurn();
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
    if (error) this.bringBack();
    else this.replacement = undefined;
    this.update({ status: error ? "error" : "ready", error, isReconnecting: false });
  }

  /** What a request says about the page, once the page shows the effects of the last call. */
  protected async fields(): Promise<object> {
    await this.host.rendered();
    return this.host.fields();
  }

  note(callId: string, note: Note): void {
    const { notes } = this.now;
    this.stream({ notes: new Map(notes).set(callId, { ...notes.get(callId), ...note }) });
  }

  /** A change that shows with the next frame. */
  stream(change: Partial<ChatSnapshot>): void {
    this.now = { ...this.now, ...change };
    this.#frame ??= setTimeout(() => this.#publish(), FRAME_MS);
  }

  /** A change that shows at once. */
  update(change: Partial<ChatSnapshot>): void {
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
