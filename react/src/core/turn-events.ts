import type { UIMessage } from "ai";
import { callsOf, keyOf, nameOf } from "./history.js";
import { type ApiRequest, callMarks, inputOf, resultMarks } from "./marks.js";
import { stateOf } from "./outcomes.js";
import { type ChatSnapshot, isBusy } from "./snapshot.js";

/** A call to the app's API also has its `method` and `path`. */
export interface PilotToolResult extends Partial<ApiRequest> {
  name: string;
  input: unknown;
  output: unknown;
  /** Only a call to the API is `interrupted`: it may have taken effect, and its result may follow. */
  status: "done" | "failed" | "interrupted";
}

export interface TurnListeners {
  /** Called once for each browser or server tool that runs to its end, but not for a restored one. */
  onToolResult?: (result: PilotToolResult) => void;
  /** Called when a turn has finished, failed or been stopped. */
  onTurnEnd?: (turn: { messages: UIMessage[]; error: Error | undefined }) => void;
}

/** Tells the app what happens in one chat, from what the page shows of it. */
export class TurnEvents {
  /** The calls of a reply in progress that had ended before its chat was opened. */
  restored: string[] = [];

  readonly #listeners: () => TurnListeners;
  /** The replies that the page has seen in progress, or with a call whose result may yet come. */
  readonly #live = new Set<string>();
  /** The user's chats share this, since one may be left and opened again while its call runs. */
  readonly #told: Set<string>;
  /** The calls that had ended before their reply was live. */
  readonly #old = new Set<string>();
  /** A message that changes is a new object, so each frame reads only the one that is streaming. */
  readonly #read = new WeakSet<UIMessage>();
  #now: ChatSnapshot | undefined;

  constructor(told: Set<string>, listeners: () => TurnListeners) {
    this.#told = told;
    this.#listeners = listeners;
  }

  /** What the messages hold by now is news only in a reply that has been live. */
  see(messages: UIMessage[]): void {
    // A handler that outlives Stop may end after later turns have begun.
    const last = messages.at(-1);
    for (const message of messages.filter((it) => it === last || this.#live.has(it.id))) {
      if (this.#read.has(message)) continue;
      this.#read.add(message);
      const calls = callsOf(message);
      for (const call of calls) {
        const state = stateOf(call);
        const request = resultMarks(call).request ?? callMarks(call).request;
        const status = state === "unknown" && request ? "interrupted" : state;
        if (status !== "done" && status !== "failed" && status !== "interrupted") continue;
        // A late result is news again.
        const key = keyOf(message, call) + (state === "unknown");
        if (!this.#live.has(message.id) || this.restored.includes(call.toolCallId))
          this.#old.add(key);
        if (this.#old.has(key) || this.#told.has(key)) continue;
        this.#told.add(key);
        const result = {
          ...request,
          name: nameOf(call),
          input: inputOf(call),
          output: call.output,
        };
        queueMicrotask(() => this.#listeners().onToolResult?.({ ...result, status }));
      }
      if (calls.some((call) => stateOf(call) === "unknown")) this.#live.add(message.id);
    }
  }

  /** The listeners are called later, so that one that throws or sends a message disturbs nothing. */
  onPublish(now: ChatSnapshot): void {
    const wasBusy = this.#now && isBusy(this.#now.status);
    const { messages, status, error } = now;
    const last = messages.at(-1);
    this.#now = now;
    if (last && (wasBusy || isBusy(status))) this.#live.add(last.id);
    this.see(messages);
    if (!wasBusy || isBusy(status)) return;
    queueMicrotask(() => {
      // After Stop, the turn lasts until its approved tool has finished.
      if (!(this.#now && isBusy(this.#now.status)))
        this.#listeners().onTurnEnd?.({ messages, error });
    });
  }
}
