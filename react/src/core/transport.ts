import type { Client } from "./client.js";
import { toError } from "./json.js";
import { loadTurnCode } from "./load.js";
import { type PilotError, toPilotError } from "./request-error.js";

export interface TransportOptions {
  /** Where the endpoint is. The default is `/api/pilot`. */
  apiUrl?: string;
  /** Uses the chats that the endpoint stores. */
  chats?: boolean;
  /** Sent with each request. A function is called each time, and may be async. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** Called once for each failure, but not for a request that the page is about to try again. */
  onError?: (error: PilotError) => void;
}

/** The one way to the endpoint. It serves one user: once closed, nothing goes out or comes back. */
export class Transport {
  /** The endpoint's token for the user. With it, stored chats do nothing for anyone else. */
  owner: string | undefined;
  isClosed = false;

  readonly #reported = new WeakSet<Error>();
  #client: Client | undefined;

  constructor(
    readonly options: () => TransportOptions,
    readonly onOtherUser: () => void,
  ) {}

  get apiUrl(): string {
    return this.options().apiUrl ?? "/api/pilot";
  }

  /** Tells the app of a failure. That is for whoever gives up on the request, since only it knows. */
  report = (cause: unknown): void => {
    const error = toError(cause);
    if (this.isClosed || this.#reported.has(error)) return;
    this.#reported.add(error);
    // It is called later, so that a listener that throws or retries disturbs nothing.
    Promise.resolve()
      .then(() => this.options().onError?.(toPilotError(error)))
      .catch((thrown) => console.error("[agentickit-pai] onError failed.", thrown));
  };

  /** Resolves with a response that is OK, or throws an error that is fit to show. */
  async post(body: object, signal?: AbortSignal): Promise<Response> {
    const { Client } = await loadTurnCode();
    this.#client ??= new Client(this);
    return this.#client.post(body, signal);
  }
}
