import { readRequestError } from "./failed-response.js";
import { messageOf, toError } from "./json.js";
import { signedOut } from "./refusals.js";
import { ConnectionError } from "./request-error.js";
import { unwatched } from "./requests.js";
import type { Transport } from "./transport.js";

export const OWNER_HEADER = "x-pilot-owner";

/** Makes a transport's HTTP requests. A page that makes none does not need it. */
export class Client {
  readonly #transport: Transport;
  #newestFailure: Error | undefined;
  /** Whether a redirect has led to the endpoint, as one that adds a slash does. */
  #hasMoved = false;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async post(body: object, signal?: AbortSignal): Promise<Response> {
    const before = this.#newestFailure;
    try {
      return await this.#post(body, signal);
    } catch (cause) {
      const error = toError(cause);
      const newest = this.#newestFailure;
      // Requests that fail together are one failure, so that the app refreshes its token once.
      if (newest === before || newest?.message !== error.message) this.#newestFailure = error;
      throw this.#newestFailure;
    }
  }

  async #post(body: object, signal?: AbortSignal): Promise<Response> {
    const { apiUrl } = this.#transport;
    const { chats } = this.#transport.options();
    const headers = new Headers(await this.#headers());
    signal?.throwIfAborted();
    this.#throwIfClosed();
    const send = (redirect: RequestRedirect) =>
      fetch(
        apiUrl,
        unwatched({
          method: "POST",
          headers: { "content-type": "application/json", ...Object.fromEntries(headers) },
          body: JSON.stringify({ ...body, owner: chats ? this.#transport.owner : undefined }),
          signal,
          redirect,
        }),
      );
    // A sign-in page on another origin fails as a lost connection does, so a redirect is seen first.
    let response = await send(this.#hasMoved ? "follow" : "manual").catch(unreachable);
    if (response.type === "opaqueredirect") {
      this.#throwIfClosed();
      response = await send("follow").catch((cause) => {
        if (signal?.aborted) unreachable(cause);
        throw signedOut();
      });
    }

    const owner = response.headers.get(OWNER_HEADER) ?? this.#transport.owner;
    // A chat that the page holds is the app's, and so stays whoever is signed in.
    if (!chats || !this.#transport.owner) this.#transport.owner = owner;
    if (owner !== this.#transport.owner && !this.#transport.isClosed) this.#transport.onOtherUser();
    if (this.#transport.isClosed) void response.body?.cancel();
    this.#throwIfClosed();

    // Django and some proxies label an empty response as HTML.
    const type = response.status === 204 ? null : response.headers.get("content-type");
    const isPage = Boolean(type?.includes("text/html"));
    if (isPage || !response.ok) throw await readRequestError(response, isPage);
    this.#hasMoved = response.redirected;
    return response;
  }

  async #headers(): Promise<HeadersInit | undefined> {
    const { headers } = this.#transport.options();
    try {
      return typeof headers === "function" ? await headers() : headers;
    } catch (cause) {
      // Sign-in libraries throw when they cannot renew a token.
      if (globalThis.navigator?.onLine === false) unreachable(cause);
      throw signedOut(messageOf(cause));
    }
  }

  #throwIfClosed(): void {
    if (this.#transport.isClosed) throw new Error("The signed-in user has changed.");
  }
}

function unreachable(cause: unknown): never {
  throw new ConnectionError("The assistant could not be reached. Check your connection.", {
    cause,
  });
}
