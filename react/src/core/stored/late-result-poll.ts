import type { UIMessage } from "ai";
import { callsOf } from "../history.js";
import { withKnown } from "../late-results.js";
import { stateOf } from "../outcomes.js";
import type { StoredChat } from "./chat-store.js";
import { pause } from "./connection.js";

// The pause doubles from one second, so these take about eight minutes.
const MOST_CHECKS = 9;
const NEWEST_MESSAGES = 4;

interface Polled {
  messages(): UIMessage[];
  show(messages: UIMessage[]): void;
  get(): Promise<StoredChat | undefined>;
  /** Fires `change` when another tab has done something. */
  tabs: EventTarget;
  left: AbortSignal;
}

/** Nothing is pushed to a page, so it asks for the result of a call that may have taken effect. */
export class LateResultPoll {
  readonly #chat: Polled;
  #round = 0;

  constructor(chat: Polled) {
    this.#chat = chat;
  }

  /** Starts again from the shortest pause. */
  start(): void {
    // It rejects only when the user has left the chat.
    this.#poll(++this.#round).catch(() => {});
  }

  async #poll(round: number): Promise<void> {
    const { messages, show, get, tabs, left } = this.#chat;
    const isOwed = () =>
      round === this.#round &&
      messages()
        .slice(-NEWEST_MESSAGES)
        .flatMap(callsOf)
        .some((call) => stateOf(call) === "unknown");
    for (let check = 0; check < MOST_CHECKS && isOwed(); check++) {
      await pause(1000 * 2 ** check, left, tabs, "change");
      const chat = isOwed() && (await get().catch(() => undefined));
      if (chat) show(withKnown(messages(), chat.messages));
    }
  }
}
