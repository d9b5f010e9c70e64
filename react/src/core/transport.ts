import { messageOf, toError } from "./json.js";
import { loadTurnCode } from "./load.js";
import {
  ConnectionError,
  isAuthError,
  type PilotError,
  signedOut,
  toPilotError,
} from "./request-error.js";

export interface TransportOptions {
  /** Where the endpoint is. The default is `/api/pilot`. */
  apiUrl?: string;
  /** Sent with each request. A function is called each time, and may be async. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** Called once for each failure, but not for a request that the page is about to try again. */
  onError?: (error: PilotError) => void;
}

export const DEFAULT_URL = "/api/pilot";
export const OWNER_HEADER = "x-pilot-owner";

/** The one way to the endpoint. It serves one user: once closed, nothing goes out or comes back. */
export class Transport {
  /** The endpoint's token for the user. With it, the endpoint does nothing for anyone else. */
  owner: string | undefined;
  /** Whether the user has been asked to sign in, and has had no reply since. */
  needsSignIn = false;

  readonly #options: () => TransportOptions;
  readonly #onOtherUser: () => void;
  readonly #reported = new WeakSet<Error>();
  #newestFailure: Error | undefined;
  /** Whether a redirect has led to the endpoint, as one that adds a slash does. */
  #hasMoved = false;
  #closed = false;

  constructor(options: () => TransportOptions, onOtherUser: () => void) {
    this.#options = options;
    this.#onOtherUser = onOtherUser;
  }

  close(): void {
    this.#closed = true;
  }

  /** Tells the app of a failure. That is for whoever gives up on the request, since only it knows. */
  report = (cause: unknown): void => {
    const error = toError(cause);
    if (this.#closed || this.#reported.has(error)) return;
    this.#reported.add(error);
    // It is called later, so that a listener that throws or retries disturbs nothing.
    Promise.resolve()
      .then(() => this.#options().onError?.(toPilotError(error)))
      .catch((thrown) => console.error("[agentickit-pai] onError failed.", thrown));
  };

  /** Resolves with a response that is OK, or throws an error that is fit to show. */
  async post(body: object, signal?: AbortSignal): Promise<Response> {
    const before = this.#newestFailure;
    try {
      return await this.#post(body, signal);
    } catch (cause) {
      const error = toError(cause);
      const newest = this.#newestFailure;
      this.needsSignIn ||= isAuthError(error);
      // Requests that fail together are one failure, so that the app refreshes its token once.
      if (newest === before || newest?.message !== error.message) this.#newestFailure = error;
      throw this.#newestFailure;
    }
  }

  async #post(body: object, signal?: AbortSignal): Promise<Response> {
    const { apiUrl = DEFAULT_URL } = this.#options();
    const headers = new Headers(await this.#headers());
    signal?.throwIfAborted();
    this.#throwIfClosed();
    const send = (redirect: RequestRedirect) =>
      fetch(apiUrl, {
        method: "POST",
        headers: { "content-type": "application/json", ...Object.fromEntries(headers) },
        body: JSON.stringify({ ...body, owner: this.owner }),
        signal,
        redirect,
      });
    // A sign-in page on another origin fails as a lost connection does, so a redirect is seen first.
    let response = await send(this.#hasMoved ? "follow" : "manual").catch(unreachable);
    if (response.type === "opaqueredirect") {
      this.#throwIfClosed();
      response = await send("follow").catch((cause) => {
        if (signal?.aborted) unreachable(cause);
        throw signedOut();
      });
    }

    const owner = response.headers.get(OWNER_HEADER) ?? this.owner;
    this.owner ??= owner;
    if (owner !== this.owner && !this.#closed) this.#onOtherUser();
    if (this.#closed) void response.body?.cancel();
    this.#throwIfClosed();

    // Django and some proxies label an empty response as HTML.
    const type = response.status === 204 ? null : response.headers.get("content-type");
    const isPage = Boolean(type?.includes("text/html"));
    if (isPage || !response.ok)
      throw await (await loadTurnCode()).readRequestError(response, isPage);
    this.#hasMoved = response.redirected;
    return response;
  }

  async #headers(): Promise<HeadersInit | undefined> {
    const { headers } = this.#options();
    try {
      return typeof headers === "function" ? await headers() : headers;
    } catch (cause) {
      // Sign-in libraries throw when they cannot renew a token.
      if (globalThis.navigator?.onLine === false) unreachable(cause);
      throw signedOut(messageOf(cause));
    }
  }

  #throwIfClosed(): void {
    if (this.#closed) throw new Error("The signed-in user has changed.");
  }
}

function unreachable(cause: unknown): never {
  throw new ConnectionError("The assistant could not be reached. Check your connection.", {
    cause,
  });
}
