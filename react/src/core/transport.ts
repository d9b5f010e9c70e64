import { ConnectionError, readRequestError } from "./request-error.js";

export interface TransportOptions {
  /** Where the endpoint is. The default is `/api/pilot`. */
  apiUrl?: string;
  /** Sent with each request. A function is called each time, and may be async. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
}

export const DEFAULT_URL = "/api/pilot";
export const OWNER_HEADER = "x-pilot-owner";

/** The one way to the endpoint. It serves one user: once closed, nothing goes out or comes back. */
export class Transport {
  readonly #options: () => TransportOptions;
  readonly #onOtherUser: () => void;
  /** The endpoint's token for the user. With it, the endpoint does nothing for anyone else. */
  #owner: string | undefined;
  #closed = false;

  constructor(options: () => TransportOptions, onOtherUser: () => void) {
    this.#options = options;
    this.#onOtherUser = onOtherUser;
  }

  close(): void {
    this.#closed = true;
  }

  /** Resolves with a response that is OK, or throws an error that is fit to show. */
  async post(body: object, signal?: AbortSignal): Promise<Response> {
    const { apiUrl = DEFAULT_URL, headers: given } = this.#options();
    const headers = new Headers(typeof given === "function" ? await given() : given);
    signal?.throwIfAborted();
    this.#throwIfClosed();
    const response = await fetch(apiUrl, {
      method: "POST",
      headers: { "content-type": "application/json", ...Object.fromEntries(headers) },
      body: JSON.stringify({ ...body, owner: this.#owner }),
      signal,
    }).catch((cause: unknown) => {
      throw new ConnectionError("The assistant could not be reached. Check your connection.", {
        cause,
      });
    });

    const owner = response.headers.get(OWNER_HEADER) ?? this.#owner;
    this.#owner ??= owner;
    if (owner !== this.#owner && !this.#closed) this.#onOtherUser();
    if (this.#closed) void response.body?.cancel();
    this.#throwIfClosed();

    if (!response.ok) throw await readRequestError(response);
    // Django and some proxies label an empty response as HTML.
    if (response.status !== 204 && response.headers.get("content-type")?.includes("text/html")) {
      throw new Error(
        "apiUrl answered with a web page. It may be wrong, or you may be signed out.",
      );
    }
    return response;
  }

  #throwIfClosed(): void {
    if (this.#closed) throw new Error("The signed-in user has changed.");
  }
}
