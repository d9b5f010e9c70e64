import type { UIMessage } from "ai";
import { Cell } from "./cell.js";
import { isChatError } from "./request-error.js";
import type { Branch } from "./snapshot.js";
import { OWNER_HEADER, type Transport } from "./transport.js";
import { warn } from "./warn.js";

// The endpoint may say nothing until the model does, so a turn can be stored long before its
// response begins. This is how long a later request gives it to arrive.
const HEAD_START_MS = 500;

export interface ChatSummary {
  id: string;
  title: string;
  /** In ISO 8601. */
  updatedAt: string;
}

export interface StoredChat {
  messages: UIMessage[];
  running: boolean;
  /** The cursor of older messages. */
  next?: string;
  branches?: Record<string, Branch>;
  /** The failure that ended the last run. */
  error?: string;
}

/** One user's chats on the endpoint: its operations, in an order that keeps what the user did. */
export class ChatStore {
  /** Counts the requests for a turn that have been answered. Each may have changed the list. */
  readonly turns = new Cell(0);

  readonly #transport: Transport;
  /** The newest turn of each chat whose response has not begun. */
  readonly #unanswered = new Map<string, Promise<unknown>>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** `signal` ends the response, but not the request: a message that was sent must arrive. */
  post(id: string, body: Promise<object>, signal: AbortSignal): Promise<Response> {
    const connection = new AbortController();
    const posted = Promise.all([body, this.#afterTurn(id)]).then(async ([fields]) => {
      const response = await this.#transport.post({ id, ...fields }, connection.signal);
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
      this.turns.set(this.turns.get() + 1);
    };
    const answered = posted.then(onAnswer, onAnswer);
    this.#unanswered.set(id, answered);
    return posted;
  }

  /** Resolves once the run has ended. `messages` may carry answers that were not posted. */
  async stop(id: string, messages: UIMessage[]): Promise<void> {
    const turn = this.#unanswered.get(id);
    let body: object = { op: "stop", id, messages: turn || !messages[0] ? undefined : messages };
    // A stop that overtakes its turn stops nothing, so it is repeated until one comes after.
    for (let isLast = false; !isLast; body = { op: "stop", id }) {
      isLast = await within(HEAD_START_MS, turn);
      await this.#transport.post(body).catch(unlessMissing);
    }
  }

  /** Nothing, if the user has no such chat. */
  async get(id: string, cursor?: string): Promise<StoredChat | undefined> {
    await this.#afterTurn(id);
    return this.#transport.json<StoredChat>({ op: "get", id, cursor }).catch(unlessMissing);
  }

  /** Nothing, if no run is under way. */
  async follow(id: string, signal: AbortSignal): Promise<Response | undefined> {
    const response = await this.#transport.post({ op: "follow", id }, signal);
    return response.status === 204 ? undefined : response;
  }

  branch(id: string, messageId: string, index: number): Promise<StoredChat> {
    return this.#transport.json({ op: "branch", id, messageId, index });
  }

  async file(id: string, url: string): Promise<string> {
    return (await this.#transport.json<{ url: string }>({ op: "file", id, url })).url;
  }

  async list(cursor?: string): Promise<{ chats: ChatSummary[]; next?: string }> {
    await within(HEAD_START_MS, Promise.all(this.#unanswered.values()));
    return this.#transport.json({ op: "list", cursor });
  }

  async rename(id: string, title: string): Promise<void> {
    await this.#afterTurn(id);
    await this.#transport.post({ op: "rename", id, title });
  }

  async delete(id: string): Promise<void> {
    await this.#afterTurn(id);
    await this.#transport.post({ op: "delete", id }).catch(unlessMissing);
  }

  #afterTurn(id: string): Promise<boolean> {
    return within(HEAD_START_MS, this.#unanswered.get(id));
  }
}

function unlessMissing(error: unknown): undefined {
  if (!isChatError(error, 404)) throw error;
}

/** Waits for a promise, but only so long. Tells whether it resolved. */
function within(ms: number, promise: Promise<unknown> | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void Promise.resolve(promise).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
