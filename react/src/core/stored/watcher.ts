import type { UIMessage } from "ai";
import { needsCredentials } from "../refusals.js";
import type { ChatSnapshot } from "../snapshot.js";
import type { StoredChat } from "./chat-store.js";
import { isTransient, pause } from "./connection.js";

const ASK_AGAIN_MS = 1000;

/** What watching needs of a conversation. */
export interface Watched {
  now(): ChatSnapshot;
  change(change: Partial<ChatSnapshot>): void;
  /** Fetches the endpoint's copy, through any outage. */
  get(signal: AbortSignal): Promise<StoredChat | undefined>;
  take(chat: StoredChat | undefined): void;
  follow(signal: AbortSignal, onMessage: (message: UIMessage) => void): Promise<void>;
  /** Fires `change` when another tab has done something. */
  tabs: EventTarget;
}

/** Shows a turn that goes on without this page's request: in a run, or in another tab's handler. */
export class Watcher {
  readonly #chat: Watched;

  constructor(chat: Watched) {
    this.#chat = chat;
  }

  /** For the page that posted the turn and lost its stream. */
  rejoin(signal: AbortSignal): Promise<StoredChat | undefined> {
    this.#chat.change({ isReconnecting: true });
    return this.#untilAtRest(signal, undefined, true);
  }

  watch(signal: AbortSignal, chat?: StoredChat): Promise<StoredChat | undefined> {
    return this.#untilAtRest(signal, chat, false);
  }

  async #untilAtRest(
    signal: AbortSignal,
    known: StoredChat | undefined,
    isOwn: boolean,
  ): Promise<StoredChat | undefined> {
    for (let chat = known, wasLost = isOwn; ; chat = undefined) {
      signal.throwIfAborted();
      // A browser allows six connections, and a tab that nobody sees must not take the turn over.
      while (document.hidden && !isOwn) {
        await pause(undefined, signal, document, "visibilitychange");
        chat = undefined;
      }
      chat ??= await this.#chat.get(signal);
      signal.throwIfAborted();
      this.#chat.take(chat);
      if (chat?.running) {
        wasLost = !(await this.#follow(signal, { wasLost, endsIfHidden: !isOwn }));
        if (wasLost) await pause(ASK_AGAIN_MS, signal, window, "online");
      } else if (chat?.elsewhere) {
        this.#chat.change({ status: "running", isReconnecting: false });
        await pause(ASK_AGAIN_MS, signal, this.#chat.tabs, "change");
      } else {
        this.#chat.change({ isReconnecting: false });
        return chat;
      }
    }
  }

  /** Tells whether the connection held. However the stream ends, the copy tells how the run did. */
  async #follow(
    turn: AbortSignal,
    { wasLost, endsIfHidden }: { wasLost: boolean; endsIfHidden: boolean },
  ): Promise<boolean> {
    const { now, change, follow } = this.#chat;
    const last = now().messages.at(-1);
    const shown = last?.role === "assistant" ? last : undefined;
    const before = shown ? now().messages.slice(0, -1) : now().messages;
    const connection = new AbortController();
    const end = (): void => connection.abort();
    pause(undefined, turn, endsIfHidden ? document : undefined, "visibilitychange").then(end, end);

    // The reply comes again from its start. What the user has read stays until it has caught up.
    change({ isReconnecting: wasLost && shown !== undefined });
    try {
      await follow(connection.signal, (message) => {
        if (shown && isBehind(message, shown)) return;
        change({ messages: [...before, message], status: "streaming", isReconnecting: false });
      });
      return true;
    } catch (error) {
      turn.throwIfAborted();
      if (connection.signal.aborted) return true;
      if (needsCredentials(error)) throw error;
      if (isTransient(error)) change({ isReconnecting: true });
      return false;
    }
  }
}

function isBehind(message: UIMessage, shown: UIMessage): boolean {
  const missing = shown.parts.length - message.parts.length;
  return message.id === shown.id && (missing || lastText(shown) - lastText(message)) > 0;
}

function lastText({ parts }: UIMessage): number {
  const part = parts.at(-1);
  return part && "text" in part ? part.text.length : 0;
}
