import type { UIMessage, UIMessageChunk } from "ai";
import { type Answer, answered, endedAs, marked } from "./answers.js";
import { CallRunner, type KeptApproval, type Turn } from "./call-runner.js";
import type { Cell } from "./cell.js";
import { turnDown } from "./confirm.js";
import type { Behind } from "./group.js";
import {
  approvedCalls,
  type Call,
  callsOf,
  keyOf,
  mapCalls,
  waitingCalls,
  waitsForPage,
  withCall,
} from "./history.js";
import type { Journal } from "./journal.js";
import { fromLastCalls } from "./last-step.js";
import { type ResultFrame, withKnown, withResultFrame } from "./late-results.js";
import { editsOf, markCall, unmarkAsked } from "./marks.js";
import { type Note, noteFrom } from "./notes.js";
import { outcomeOf, stateOf } from "./outcomes.js";
import type { Prompt } from "./prompt.js";
import { isRefusedBeforeRun } from "./refusals.js";
import type { Registry } from "./registry.js";
import { readReply } from "./reply.js";
import { RequestError } from "./request-error.js";
import { toResult } from "./result.js";
import { type ChatSnapshot, isBusy } from "./snapshot.js";
import type { TurnEvents, TurnListeners } from "./turn-events.js";

/** A call that has waited for longer than this asks before it runs. */
export const PROMPT_SECONDS = 60;
const MOUNT_MS = 5000;
const MOUNT_CHECK_MS = 100;

/** What a conversation needs of the page around it. */
export interface Host {
  prompt: Cell<Prompt | undefined>;
  registry: Registry;
  told: Set<string>;
  /** Resolves once the page shows the effects of everything so far. */
  rendered(): Promise<void>;
  /** The fields of a request that describe the page and the model. */
  fields(): Promise<object>;
  listeners(): TurnListeners;
  /** Whether the app saves the chats that the page holds, so that one may have several copies. */
  isSaved(): boolean;
  /** Whether a question can be about several calls. The app's own is about one. */
  canGroup(): boolean;
}

/** What the loop needs of its conversation. */
export interface OpenChat {
  host: Host;
  journal: Journal;
  events: TurnEvents;
  snapshot: Cell<ChatSnapshot>;
  now: ChatSnapshot;
  update(change: Partial<ChatSnapshot>): void;
  stream(change: Partial<ChatSnapshot>): void;
  note(callId: string, note: Note): void;
}

/** What depends on who keeps the chat. */
export interface Backend {
  /** Posts what the endpoint needs in order to go on from `now.messages`, and reads its reply. */
  exchange(signal: AbortSignal, loop: TurnLoop): Promise<void>;
  /** Gets the right to run a call's handler, which lasts until the returned function is called. */
  claim(call: Call, signal: AbortSignal, isAnswered: boolean): Promise<(() => void) | undefined>;
  /** Gets the right to post the approvals that are unsent, and tells whether. */
  claimApprovals?(): Promise<boolean> | undefined;
  onChunk?(chunk: UIMessageChunk): void;
  onSettling?(): void;
  /** Called when a browser call's question opens. */
  onAsk?(call: Call, signal: AbortSignal): void;
  /** Puts the results so far where a reload cannot lose them. */
  keepResults?(signal: AbortSignal): Promise<void>;
  /** Does the same for a step with a result that came after its turn, or with an undo. */
  keepLate?(step: UIMessage): void;
}

/**
 * A chat's loop: post, stream the reply, settle its calls one by one, post again. Only this loop
 * runs calls, and only one turn has it, so nothing happens twice.
 */
export class TurnLoop {
  /** The calls that were left waiting, and so ask before they run. */
  readonly mustAsk = new Set<string>();
  /** A message that the user typed in place of an answer, until the endpoint has it. */
  typedReason: string | undefined;

  readonly #chat: OpenChat;
  readonly #backend: Backend;
  readonly #runner: CallRunner;
  readonly #approved = new Map<string, KeptApproval>();
  /** Who settles the calls that wait. With `nobody`, they are cancelled without a question. */
  #settledBy: "this tab" | "another tab" | "nobody" = "this tab";

  constructor(chat: OpenChat, backend: Backend) {
    this.#chat = chat;
    this.#backend = backend;
    this.#runner = new CallRunner(chat.host.registry, chat.host.prompt);
  }

  async run(signal: AbortSignal): Promise<void> {
    if (!signal.aborted) this.#settledBy = "this tab";
    do {
      try {
        if (this.#next && !(await this.#settleCalls(signal))) return;
        if (!signal.aborted) this.#chat.update({ status: "submitted" });
        const claim = this.#backend.claimApprovals?.();
        if (claim && !(await claim)) return;
        await this.#backend.exchange(signal, this);
        signal.throwIfAborted();
      } catch (error) {
        if (signal.aborted) throw error;
        if (this.#askAgain(error)) continue;
        this.#tellOfCutOffCalls();
        throw error;
      }
    } while (this.#next);
  }

  /** Goes on with calls that were found waiting. After a reload, their tools may mount late. */
  async takeOver(signal: AbortSignal): Promise<void> {
    for (let ms = 0; ms <= MOUNT_MS; ms += MOUNT_CHECK_MS) {
      const canSettle = this.#next && (await this.#runner.canSettle(this.#next));
      signal.throwIfAborted();
      if (!this.#next) return;
      if (canSettle) return this.run(signal);
      await new Promise((resolve) => setTimeout(resolve, MOUNT_CHECK_MS));
    }
    signal.throwIfAborted();
    // This page has no such tool. A stored turn stays as it is on the endpoint, for one that has.
    const { now, journal } = this.#chat;
    const skip = (call: Call) =>
      waitsForPage(call) && !call.approval ? endedAs(call, "not_run") : call;
    this.#chat.stream({ messages: journal.close(mapCalls(now.messages, skip)) });
  }

  /**
   * Cancels the calls that still wait, so that the turn goes on with the answers that it has.
   * Resolves when the turn ends or, without a reason, when it next asks the user.
   */
  skipCalls(turn: AbortSignal, reason?: string): Promise<void> {
    const { host, snapshot } = this.#chat;
    const prompt = host.prompt.get();
    this.#settledBy = "nobody";
    this.typedReason = reason;
    prompt?.refuse(reason && prompt.kind === "confirm" ? "declined" : "cancelled", reason);
    let unwatch: () => void;
    return new Promise<unknown>((resolve) => {
      turn.addEventListener("abort", resolve);
      unwatch = snapshot.subscribe(() => {
        const { status } = this.#chat.now;
        if (!isBusy(status) || (!reason && status === "waiting")) resolve(undefined);
      });
    }).then(() => unwatch());
  }

  /** Another tab has settled a call that waited here, so the rest run here only if the user says so. */
  onOvertaken(): void {
    const { now, host } = this.#chat;
    const waiting = waitingCalls(now.messages);
    const prompt = host.prompt.get();
    if (this.#settledBy === "this tab") this.#settledBy = "another tab";
    for (const call of waiting) this.mustAsk.add(keyOf(this.#last, call));
    if (!waiting.some((call) => call.toolCallId === prompt?.callId)) prompt?.refuse("cancelled");
  }

  async undo(callId: string, undo = this.#chat.now.notes.get(callId)?.undo): Promise<void> {
    const chat = this.#chat;
    const note = chat.now.notes.get(callId);
    if (!undo || note?.undone !== undefined) return;
    chat.note(callId, { undone: "pending" });
    // An undo that throws has not worked, and the card must say so.
    let undone = false;
    try {
      undone = await undo();
    } finally {
      chat.note(callId, { undone });
    }
    const found = undone && this.#find(callId);
    if (!found) return;
    const call = marked(found.call as Answer, { undone: true }) as Call;
    chat.update({ messages: withCall(chat.now.messages, keyOf(found.message, call), call) });
    this.#backend.keepLate?.({ ...found.message, parts: [{ type: "step-start" }, call] });
  }

  /** Makes one attempt at a turn's request. Its approved calls have started, unless it is refused. */
  async posting(send: () => Promise<Response>): Promise<Response> {
    const chat = this.#chat;
    const message = this.#last;
    const starting = approvedCalls([message]).filter(
      (call) => chat.journal.stateOf(call, keyOf(message, call)) === "waiting",
    );
    const record = (call: Call, state: "waiting" | "running"): void => {
      chat.journal.record(keyOf(message, call), state);
      chat.note(call.toolCallId, { isUnsent: state === "waiting" });
    };
    for (const call of starting) record(call, "running");
    try {
      return await send();
    } catch (error) {
      for (const call of isRefusedBeforeRun(error) ? starting : []) {
        const isOpen = approvedCalls(chat.now.messages).includes(call);
        if (isOpen) record(call, "waiting");
        else this.#finish(message, endedAs(call, "cancelled"));
      }
      throw error;
    }
  }

  /**
   * The reply to a request that is about to be made. An approved tool finishes whatever becomes of
   * its turn, so the connection outlasts the turn until that result has come.
   */
  expectReply(turn: AbortSignal) {
    const chat = this.#chat;
    const { messages } = chat.now;
    const owed = new Set(approvedCalls(messages).map((call) => call.toolCallId));
    const connection = new AbortController();
    const endIfDone = () => turn.aborted && owed.size === 0 && connection.abort();
    turn.addEventListener("abort", endIfDone);
    endIfDone();

    const onMessage = (message: UIMessage): void => {
      const shown = chat.now.messages;
      const before = shown.at(-1)?.role === "assistant" ? shown.slice(0, -1) : shown;
      const grown = withKnown([message], shown.slice(-1));
      if (!turn.aborted) chat.stream({ messages: [...before, ...grown], status: "streaming" });
      for (const call of callsOf(message)) {
        const isAskedAgain = call.state === "approval-requested";
        if (!(outcomeOf(call) || isAskedAgain) || !owed.delete(call.toolCallId)) continue;
        if (isAskedAgain && !turn.aborted) chat.journal.record(keyOf(message, call), "waiting");
        else this.#finish(message, isAskedAgain ? endedAs(call, "cancelled") : call);
      }
      endIfDone();
    };
    const { signal } = connection;
    const onChunk = (chunk: UIMessageChunk) => turn.aborted || this.onChunk(chunk);
    return {
      connection: signal,
      async read(response: Response): Promise<void> {
        await readReply(response, { messages, signal, onMessage, onChunk });
        turn.throwIfAborted();
      },
    };
  }

  onChunk(chunk: UIMessageChunk): void {
    const noted = noteFrom(chunk);
    if (noted) this.#chat.note(...noted);
    this.#backend.onChunk?.(chunk);
    if (chunk.type !== "data-pilot-result") return;
    const frame = chunk.data as ResultFrame;
    const found = this.#find(frame.toolCallId);
    if (found) this.#finish(found.message, withResultFrame(found.call, frame));
  }

  get #last(): UIMessage {
    return this.#chat.now.messages.at(-1) as UIMessage;
  }

  get #next(): Call | undefined {
    return waitingCalls(this.#chat.now.messages)[0];
  }

  /** The newest call with this id. */
  #find(id: string): { message: UIMessage; call: Call } | undefined {
    return this.#chat.now.messages
      .flatMap((message) => callsOf(message).map((call) => ({ message, call })))
      .findLast(({ call }) => call.toolCallId === id);
  }

  /** Takes the word of whoever had the right to run a call, however late it comes. */
  #finish(message: UIMessage, call: Call): void {
    const chat = this.#chat;
    const key = keyOf(message, call);
    if (outcomeOf(call)) chat.journal.record(key, stateOf(call), call);
    chat.update({ messages: withCall(chat.now.messages, key, call) });
    // A regeneration may have taken the message away, and the call has still had its effect.
    chat.events.see([{ ...message, parts: [call] }]);
  }

  /** Tells whether the turn goes on here. It does not if another tab gave the last answer. */
  async #settleCalls(signal: AbortSignal): Promise<boolean> {
    const chat = this.#chat;
    const { prompt, rendered } = chat.host;
    this.#backend.onSettling?.();
    const unwatch = prompt.subscribe(() => {
      if (!signal.aborted) chat.update({ status: prompt.get() ? "waiting" : "running" });
    });
    try {
      while (this.#next) {
        signal.throwIfAborted();
        chat.update({ status: "running" });
        await rendered();
        signal.throwIfAborted();
        if (this.#next) await this.#settle(this.#next, signal);
        signal.throwIfAborted();
        if (this.#next && this.#settledBy !== "nobody") await this.#backend.keepResults?.(signal);
      }
    } finally {
      unwatch();
    }
    const goesOn = this.#settledBy !== "another tab";
    this.#settledBy = "this tab";
    return goesOn;
  }

  async #settle(call: Call, signal: AbortSignal): Promise<void> {
    const chat = this.#chat;
    const id = call.toolCallId;
    const message = this.#last;
    const key = keyOf(message, call);
    const isOpen = () => !signal.aborted && this.#next?.toolCallId === id;
    const mark = (part: Call) => chat.update({ messages: withCall(chat.now.messages, key, part) });
    // Once the call is claimed, only this tab can say how it ends.
    let isClaimed = false;
    const turn: Turn = {
      signal,
      refused: chat.now.notes.get(id)?.refused,
      approved: this.#approved.get(key),
      onApprove: (approved) => this.#approved.set(key, approved),
      behind: this.#behind(call),
      replaced: chat.now.replaced,
      rendered: chat.host.rendered,
      mustAsk: this.mustAsk.has(key),
      claim: async (isAnswered) => {
        const release = await this.#backend.claim(call, signal, isAnswered);
        isClaimed = true;
        return release;
      },
      onAsk: () => {
        chat.note(id, { refused: undefined });
        const hasStarted = chat.journal.stateOf(call, key) === "running";
        if (!call.approval && isOpen() && !hasStarted) mark(markCall(call, { asked: true }));
        if (this.#settledBy === "nobody" || !isOpen()) chat.host.prompt.get()?.refuse("cancelled");
        else if (!call.approval && !isClaimed) this.#backend.onAsk?.(call, signal);
      },
      note: (note) => chat.note(id, note),
      onStart: (shown) => {
        chat.journal.record(key, "running");
        mark(unmarkAsked(shown ? markCall(call, { shown }) : call));
      },
    };
    const answer =
      this.#settledBy === "nobody"
        ? turnDown(call, "cancelled")
        : await this.#runner.settle(call, turn).catch((error) => {
            if (isOpen()) throw error;
          });
    if (!answer || !(isClaimed || isOpen())) return;
    if (this.#settledBy === "another tab" && !signal.aborted) this.#settledBy = "this tab";
    const output = "output" in answer && { output: toResult(answer.output, callsOf(message)) };
    const ended = answered(call, { ...answer, ...output });
    this.#finish(message, ended);
    if (signal.aborted)
      this.#backend.keepLate?.(fromLastCalls(withCall([message], key, ended)[0] as UIMessage));
  }

  #behind(first: Call): Behind {
    const chat = this.#chat;
    const message = this.#last;
    const isFree = (call: Call, key = keyOf(message, call)) =>
      call !== first && !this.#approved.has(key) && chat.journal.stateOf(call, key) === "waiting";
    const waiting = () => waitingCalls(chat.now.messages);
    return {
      calls: chat.host.canGroup() ? waiting().filter((call) => isFree(call)) : [],
      answer: (call, answer) => {
        const isSame = ({ toolCallId, approval }: Call) =>
          toolCallId === call.toolCallId && approval?.id === call.approval?.id;
        if (waiting().some(isSame)) this.#finish(message, answered(call, answer));
      },
      keepApproval: (call, approved) => this.#approved.set(keyOf(message, call), approved),
    };
  }

  /** A reply that broke off leaves its calls open for Retry, but the app's data may be stale by now. */
  #tellOfCutOffCalls(): void {
    const chat = this.#chat;
    const message = this.#last;
    const hasStarted = (call: Call) =>
      chat.journal.stateOf(call, keyOf(message, call)) === "running";
    // What has not been shown yet would pass for a call that the chat was opened with.
    chat.update({});
    chat.events.see(chat.journal.forget([message], hasStarted));
  }

  /** Opens a question again if the endpoint has refused the user's edits, and tells whether. */
  #askAgain(error: unknown): boolean {
    if (!(error instanceof RequestError)) return false;
    const chat = this.#chat;
    const call = approvedCalls(chat.now.messages).find((it) => it.toolCallId === error.callId);
    if (!call) return false;
    chat.note(call.toolCallId, { refused: { edits: editsOf(call) ?? {}, problem: error.message } });
    chat.update({
      messages: withCall(chat.now.messages, keyOf(this.#last, call), askedAgain(call)),
    });
    return true;
  }
}

/** A server call with its question open once more. */
export function askedAgain(call: Call): Call {
  const asked = { state: "approval-requested", approval: { id: call.approval?.id } };
  return answered(call, asked as Answer);
}
