import type { UIMessage } from "ai";
import type { Cause } from "../conversation.js";
import { callsOf, waitingCalls } from "../history.js";
import { fromLastCalls } from "../last-step.js";
import { stateOf } from "../outcomes.js";
import type { StoredChat } from "./chat-store.js";
import type { StoredFiles } from "./files.js";

/** What the page has and the endpoint may lack. It goes along with the next request. */
export class Outbox {
  cause: Cause = { kind: "send" };
  /** The id of the assistant message that has new answers. */
  answered: string | undefined;
  /** The id of the user's newest message that is known to be stored. Only a delete takes it away. */
  known: string | undefined;
  /** Why the newest delivery failed, once it has ended. */
  refusal: Promise<unknown> | undefined;

  readonly #undelivered = new Set<UIMessage>();
  readonly #files: StoredFiles;

  constructor(files: StoredFiles) {
    this.#files = files;
  }

  get isEmpty(): boolean {
    return this.#undelivered.size === 0 && this.answered === undefined;
  }

  /** The fields of the request that goes on from the last of these messages. */
  turn(messages: UIMessage[]) {
    const last = messages.at(-1) as UIMessage;
    const isUsers = last.role === "user";
    if (isUsers) this.#undelivered.add(last);
    const asked = messages.slice(messages.findLastIndex((it) => !this.#undelivered.has(it)) + 1);
    const answers = isUsers ? this.answers(messages) : [fromLastCalls(last)];
    const fields = {
      ...(isUsers && this.cause.kind === "regenerate"
        ? { trigger: "regenerate-message", messageId: this.cause.replyId }
        : { trigger: "submit-message" }),
      messages: [...answers, ...asked.map((message) => this.#files.byReference(message))],
      undelivered: asked.length > 1 ? asked.length - 1 : undefined,
      known: this.known,
    };
    const onDelivered = (): void => {
      for (const message of asked) this.#undelivered.delete(message);
      this.known = asked.at(-1)?.id ?? this.known;
    };
    return { fields, answered: answers[0]?.id, onDelivered };
  }

  answers(messages: UIMessage[]): UIMessage[] {
    return messages.filter(({ id }) => id === this.answered).map(fromLastCalls);
  }

  /** Whether it holds only answers, and the endpoint has gone on with those of another tab. */
  isOvertaken(messages: UIMessage[], chat: StoredChat): boolean {
    const stored = callsOf(chat.messages.find(({ id }) => id === this.answered));
    const calls = callsOf(this.answers(messages)[0]).map((call) => {
      const copy = stored.find(({ toolCallId }) => toolCallId === call.toolCallId);
      return { here: stateOf(call), there: copy && stateOf(copy) };
    });
    const news = calls.filter(({ here, there }) => here !== there);
    // Nobody else has the result of a handler that ran here.
    if (this.#undelivered.size > 0 || news.some(({ here }) => here === "done" || here === "failed"))
      return false;
    return (
      chat.running ||
      news.some(({ there }) => there !== "waiting") ||
      !waitingCalls(chat.messages)[0]
    );
  }

  /** The user's new messages that the endpoint's copy turns out not to have. */
  missingFrom(stored: UIMessage[]): UIMessage[] {
    for (const message of this.#undelivered) {
      const isStored = this.cause.kind !== "send" || stored.some(({ id }) => id === message.id);
      if (isStored) this.#undelivered.delete(message);
    }
    return [...this.#undelivered];
  }

  /** Those of these messages that it would post, and that the endpoint never had as they are. */
  among(messages: UIMessage[]): UIMessage[] {
    const isNew = (it: UIMessage) => this.#undelivered.has(it) && it.id !== this.known;
    return messages.filter((it) => it.id === this.answered || isNew(it));
  }

  /** Takes up what an earlier page had left to post. */
  putBack(unsent: UIMessage[]): void {
    this.cause = { kind: "send" };
    for (const message of unsent) {
      if (message.role === "user") this.#undelivered.add(message);
      else this.answered = message.id;
    }
  }

  /** Tells whether it was still to be delivered. */
  drop(message: UIMessage): boolean {
    return this.#undelivered.delete(message);
  }

  dropMessages(): void {
    this.#undelivered.clear();
  }
}
