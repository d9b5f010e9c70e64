import type { UIMessage } from "ai";
import { OWNER_HEADER } from "../client.js";
import { isChatError } from "../refusals.js";
import { ConnectionError, type ErrorDetails } from "../request-error.js";
import type { Branch, ReplacedCall } from "../snapshot.js";
import type { Transport } from "../transport.js";
import { warn } from "../warn.js";
import { watched } from "./connection.js";
import { tabId, tellTabs } from "./tabs.js";

// A turn's response begins once it is stored. This is how long a later request waits for that.
const HEAD_START_MS = 500;
const ANSWER_MS = 25_000;
// A turn or a Stop may wait 45 seconds for an approved tool, and files may upload at 10 kB a second.
const SLOW_ANSWER_MS = 60_000;
const BYTES_PER_MS = 10;

export interface ChatSummary {
  id: string;
  title: string;
  /** In ISO 8601. */
  updatedAt: string;
  /** Whether its last turn waits for the page or the user. */
  waiting?: boolean;
}

export interface StoredChat {
  messages: UIMessage[];
  running: boolean;
  /** The cursor of older messages. */
  next?: string;
  branches?: Record<string, Branch>;
  /** The failure that ended the last run. */
  error?: string;
  errorDetails?: ErrorDetails;
  /** The calls of the reply in progress that have their result. */
  ended?: string[];
  /** The waiting browser calls whose handler a page has started. */
  started?: string[];
  /** Whether another tab is at work on the waiting browser calls. */
  elsewhere?: boolean;
  /** For how many seconds the calls have waited. */
  waited?: number;
  /** While calls wait: what the other versions of the chat have done. */
  replaced?: ReplacedCall[];
}

/** One user's chats on the endpoint: its operations, in an order that keeps what the user did. */
export class ChatStore {
  /** Called when the list may have changed, as when a turn's request is accepted. */
  readonly onListChange: () => void;
  readonly #transport: Transport;
  /** The newest turn of each chat whose response has not begun. */
  readonly #unanswered = new Map<string, Promise<unknown>>();

  constructor(transport: Transport, onListChange: () => void) {
    this.onListChange = onListChange;
    this.#transport = transport;
  }

  report = (error: unknown): void => this.#transport.report(error);

  /** `signal` ends the response, but not the request: a message that was sent must arrive. */
  post(id: string, body: Promise<object>, signal: AbortSignal): Promise<Response> {
    const connection = new AbortController();
    const posted = Promise.all([body, this.#afterTurn(id)]).then(async ([fields]) => {
      const waitMs = SLOW_ANSWER_MS + JSON.stringify(fields).length / BYTES_PER_MS;
      const response = await this.#send({ id, ...fields }, waitMs, connection);
      if (!response.headers.has(OWNER_HEADER)) {
        warn(
          `<Pilot chats> got no ${OWNER_HEADER} header. Give the endpoint chats=, or expose it in CORS.`,
        );
      }
      if (signal.aborted) connection.abort();
      else signal.addEventListener("abort", () => connection.abort());
      return response;
    });
    const onAnswer = (): void => {
      if (this.#unanswered.get(id) === answered) this.#unanswered.delete(id);
    };
    const answered = posted.then(onAnswer, onAnswer);
    posted.then(this.onListChange, () => {});
    this.#unanswered.set(id, answered);
    return posted;
  }

  /**
   * Resolves once the run of that message has ended. `messages` may carry answers that were not
   * posted. Each request goes through `retrying`.
   */
  async stop(
    id: string,
    { messageId, messages }: { messageId: string | undefined; messages: UIMessage[] },
    retrying: (request: () => Promise<unknown>) => Promise<unknown>,
  ): Promise<void> {
    const turn = this.#unanswered.get(id);
    const body = {
      op: "stop",
      id,
      messageId,
      messages: turn || !messages[0] ? undefined : messages,
    };
    // A stop that overtakes its turn stops nothing, so it is repeated until one comes after.
    for (let isLast = false; !isLast; ) {
      isLast = await within(HEAD_START_MS, turn);
      await retrying(() => this.#send(body, SLOW_ANSWER_MS).catch(unlessMissing));
    }
  }

  /** Nothing, if the user has no such chat. */
  async get(id: string, cursor?: string): Promise<StoredChat | undefined> {
    await this.#afterTurn(id);
    return this.#json<StoredChat>({ op: "get", id, cursor }).catch(unlessMissing);
  }

  /** Nothing, if no run is under way. */
  async follow(id: string, signal: AbortSignal): Promise<Response | undefined> {
    const connection = new AbortController();
    signal.addEventListener("abort", () => connection.abort());
    const response = await this.#send({ op: "follow", id }, ANSWER_MS, connection);
    return response.status === 204 ? undefined : response;
  }

  /** Fails with a 409 unless this tab may run the call. */
  async claim(id: string, call: object): Promise<void> {
    await this.#send({ op: "claim", id, ...call });
  }

  /** From now on, no tab runs the call without the user's answer. */
  async ask(id: string, call: object): Promise<void> {
    await this.#send({ op: "ask", id, ...call });
  }

  async keepResults(id: string, messages: UIMessage[]): Promise<void> {
    await this.#send({ op: "results", id, messages });
  }

  branch(id: string, messageId: string, index: number): Promise<StoredChat> {
    return this.#json({ op: "branch", id, messageId, index });
  }

  async file(id: string, url: string): Promise<string> {
    return (await this.#json<{ url: string }>({ op: "file", id, url })).url;
  }

  async list(cursor?: string): Promise<{ chats: ChatSummary[]; next?: string }> {
    await within(HEAD_START_MS, Promise.all(this.#unanswered.values()));
    return this.#json({ op: "list", cursor });
  }

  async rename(id: string, title: string): Promise<void> {
    await this.#afterTurn(id);
    await this.#send({ op: "rename", id, title });
  }

  async delete(id: string): Promise<void> {
    await this.#afterTurn(id);
    await this.#send({ op: "delete", id }).catch(unlessMissing);
    tellTabs(id);
  }

  #send(body: object, waitMs = ANSWER_MS, connection = new AbortController()): Promise<Response> {
    const send = (signal: AbortSignal) => this.#transport.post({ ...body, tab: tabId() }, signal);
    return watched(send, connection, waitMs);
  }

  async #json<T>(body: object): Promise<T> {
    const response = await this.#send(body);
    return response.json().catch((cause: unknown) => {
      const Kind = cause instanceof SyntaxError ? Error : ConnectionError;
      throw new Kind("The reply could not be read.", { cause });
    });
  }

  #afterTurn(id: string): Promise<boolean> {
    return within(HEAD_START_MS, this.#unanswered.get(id));
  }
}

function unlessMissing(error: unknown): undefined {
  if (!isChatError(error, "not_found")) throw error;
}

/** Waits for a promise, but only so long. Tells whether it resolved. */
export function within(ms: number, promise: Promise<unknown> | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void Promise.resolve(promise).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
