import { type FileUIPart, generateId, type UIMessage } from "ai";
import { CallRunner } from "./calls.js";
import { Cell } from "./cell.js";
import { callsOf, closeCalls, restore, resumePoint, waitingCalls, withAnswer } from "./history.js";
import { inspectOffer } from "./inspect.js";
import { messageOf } from "./json.js";
import { type Note, noteFrom } from "./notes.js";
import { pageFields } from "./page.js";
import { Registry } from "./registry.js";
import { streamReply } from "./request.js";
import { RequestError } from "./request-error.js";

// A fast model sends hundreds of pieces a second; nobody can read more frames than this.
const FRAME_MS = 40;

export type ChatStatus = "ready" | "submitted" | "streaming" | "running" | "waiting" | "error";

/** Whether a turn is under way. */
export function isBusy(status: ChatStatus): boolean {
  return status !== "ready" && status !== "error";
}

export interface ChatOptions {
  /** Where the endpoint is. The default is `/api/pilot`. */
  apiUrl?: string;
  /** A model to ask for. The endpoint must allow it. */
  model?: string;
  /** Sent with each request. A function is called each time, and may be async. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** A saved chat to go on with. It is read once. */
  initialMessages?: UIMessage[] | null;
  /** Called when there is something new to save, but not for each token. */
  onMessagesChange?: (messages: UIMessage[]) => void;
}

export interface ChatSnapshot {
  messages: UIMessage[];
  status: ChatStatus;
  error: Error | undefined;
  notes: ReadonlyMap<string, Note>;
}

/**
 * One chat and its loop: post, stream the reply, settle its calls one by one, post again.
 * Only this loop runs calls or posts, and only one turn has it, so nothing happens twice.
 */
export class Chat {
  readonly registry = new Registry();
  readonly calls = new CallRunner(this.registry);
  readonly snapshot: Cell<ChatSnapshot>;

  #now: ChatSnapshot;
  #turn: AbortController | undefined;
  #frame: ReturnType<typeof setTimeout> | undefined;
  #saved: UIMessage[];
  /** Calls whose handler began, or whose approval was posted. */
  readonly #started = new Set<string>();
  readonly #rendered: () => Promise<void>;

  constructor(
    public options: ChatOptions,
    rendered: () => Promise<void>,
  ) {
    this.#rendered = rendered;
    this.#saved = restore(options.initialMessages);
    this.#now = { messages: this.#saved, status: "ready", error: undefined, notes: new Map() };
    this.snapshot = new Cell(this.#now);
    this.registry.add(inspectOffer(this.registry));
    this.calls.prompt.subscribe(() => {
      if (this.#turn) this.#update({ status: this.calls.prompt.get() ? "waiting" : "running" });
    });
  }

  sendMessage = async (text: string, files: FileUIPart[] = []): Promise<void> => {
    const parts = text.trim() === "" ? files : [...files, { type: "text" as const, text }];
    if (parts.length === 0) return;
    const { error, messages } = this.#now;
    // A message that was too large would have every later request refused as well.
    if (error instanceof RequestError && error.status === 413 && messages.at(-1)?.role === "user") {
      this.#now = { ...this.#now, messages: messages.slice(0, -1) };
    }
    await this.#runTurn([...this.#endTurn(), { id: generateId(), role: "user", parts }]);
  };

  retry = async (): Promise<void> => {
    if (this.#now.status === "error") await this.#runTurn(resumePoint(this.#now.messages));
  };

  stop = (): void => {
    if (this.#turn) this.#update({ messages: this.#endTurn(), status: "ready" });
  };

  newChat = (): void => {
    this.#endTurn();
    this.#started.clear();
    this.#update({ messages: [], status: "ready", error: undefined, notes: new Map() });
  };

  #endTurn(): UIMessage[] {
    const turn = this.#turn;
    this.#turn = undefined;
    turn?.abort();
    return closeCalls(this.#now.messages, (id) => this.#started.has(id));
  }

  async #runTurn(messages: UIMessage[]): Promise<void> {
    const turn = new AbortController();
    this.#turn = turn;
    this.#update({ messages, status: "submitted", error: undefined });
    let error: Error | undefined;
    try {
      // A handler may never finish, and a stopped turn does not wait for it.
      await new Promise((resolve, reject) => {
        turn.signal.addEventListener("abort", resolve);
        this.#loop(turn.signal).then(resolve, reject);
      });
    } catch (cause) {
      error = cause instanceof Error ? cause : new Error(messageOf(cause), { cause });
    }
    if (turn.signal.aborted) return;
    this.#turn = undefined;
    this.#update({ status: error ? "error" : "ready", error });
  }

  async #loop(signal: AbortSignal): Promise<void> {
    do {
      await this.#settleCalls(signal);
      await this.#post(signal);
    } while (waitingCalls(this.#now.messages).length > 0);
  }

  async #settleCalls(signal: AbortSignal): Promise<void> {
    const messageId = this.#now.messages.at(-1)?.id;
    for (const call of waitingCalls(this.#now.messages)) {
      signal.throwIfAborted();
      this.#update({ status: "running" });
      await this.#rendered();
      signal.throwIfAborted();
      let ran = false;
      const answer = await this.calls.settle(call, {
        signal,
        rendered: this.#rendered,
        onStart: (id, replaces) => {
          ran = true;
          this.#started.add(id);
          if (replaces) this.#note(id, { replaces });
        },
      });
      // A handler that outlives Stop still had its effect, so its own chat gets the true result.
      const inThisChat = this.#now.messages.some(({ id }) => id === messageId);
      if (!signal.aborted || (ran && inThisChat)) {
        this.#update({ messages: withAnswer(this.#now.messages, call.toolCallId, answer) });
      }
    }
  }

  async #post(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.#update({ status: "submitted" });
    await this.#rendered();
    const { apiUrl = "/api/pilot", model, headers } = this.options;
    const request = {
      url: apiUrl,
      headers: new Headers(typeof headers === "function" ? await headers() : headers),
      fields: { model: model || undefined, ...(await pageFields(this.registry)) },
    };
    signal.throwIfAborted();
    const { messages } = this.#now;
    for (const call of callsOf(messages.at(-1))) this.#started.add(call.toolCallId);
    const at = messages.length - (messages.at(-1)?.role === "assistant" ? 1 : 0);
    await streamReply({
      ...request,
      messages,
      signal,
      onMessage: (message) => this.#stream([...this.#now.messages.slice(0, at), message]),
      onChunk: (chunk) => {
        const noted = noteFrom(chunk);
        if (noted && !signal.aborted) this.#note(...noted);
      },
    });
    signal.throwIfAborted();
  }

  #note(callId: string, note: Note): void {
    const notes = new Map(this.#now.notes).set(callId, { ...this.#now.notes.get(callId), ...note });
    this.#now = { ...this.#now, notes };
    this.#frame ??= setTimeout(() => this.#publish(), FRAME_MS);
  }

  #stream(messages: UIMessage[]): void {
    this.#now = { ...this.#now, messages, status: "streaming" };
    this.#frame ??= setTimeout(() => this.#publish(), FRAME_MS);
  }

  #update(change: Partial<ChatSnapshot>): void {
    this.#now = { ...this.#now, ...change };
    this.#publish();
    if (this.#saved === this.#now.messages) return;
    this.#saved = this.#now.messages;
    try {
      this.options.onMessagesChange?.(this.#saved);
    } catch (error) {
      // Full storage is no reason to lose the turn.
      console.error("[agentickit-pai] onMessagesChange failed.", error);
    }
  }

  #publish(): void {
    clearTimeout(this.#frame);
    this.#frame = undefined;
    this.snapshot.set(this.#now);
  }
}
