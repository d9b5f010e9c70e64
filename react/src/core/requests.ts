// Notes the requests that a page makes while a handler runs. Nothing else tells that a handler which
// has returned is still at work, or that one which has failed may have reached the server.

/** A gateway gives these in place of the app's answer, and 0 stands for none at all. */
const NO_ANSWER = [0, 502, 504];
/** What browsers and HTTP clients say of a request that got no answer. */
const NO_ANSWER_WORDS =
  /Failed to fetch(?! \w)|Load failed|Network ?Error|(operation was|signal is|Fetch is|user) aborted|(signal|operation|[Rr]equest) timed out|timeout of \d+ms/;
const TIMEOUT_WORDS = /time(d? )?out/i;
const LONGEST_PROMISE_CHAIN = 1000;

/** A request that may change something. */
export interface Write {
  url: string;
  /** It has none until it ends, and 0 if it got no answer. */
  status?: number;
}

export interface Requests {
  writes: Write[];
  /** How many other requests are under way. */
  reads: number;
  /** Whether the page has begun to unload, which aborts its requests. */
  isLeaving: boolean;
  /** It began in an earlier task, so this is not a handler that ends by loading another page. */
  wasLeaving?: boolean;
}

/** The element has a copy of this module in each of its files. */
const OWN = Symbol.for("agentickit-pai.own");

/** Marks a request as the chat's own, which says nothing of a handler's work. */
export function unwatched(options: RequestInit): RequestInit {
  return Object.assign(options, { [OWN]: true });
}

export function isOwn(options: RequestInit | undefined): boolean {
  return OWN in Object(options);
}

export function isOk({ status = 0 }: Partial<Write> = {}): boolean {
  return status > 0 && status < 400;
}

/** Whether a handler that ends now may have caught the error of a write that the unload aborted. */
export function isCutOff({ writes, wasLeaving = false }: Requests): boolean {
  return wasLeaving && !isOk(writes.at(-1));
}

export function hasNoAnswer({ status = -1 }: Write): boolean {
  return NO_ANSWER.includes(status);
}

/**
 * Whether a handler that failed with these words may have taken effect all the same. A client may
 * have kept `fetch` from before, so one that `isMutating` may have written without being seen.
 */
export function isUnanswered(requests: Requests, words: string, isMutating = false): boolean {
  const { writes, isLeaving } = requests;
  const lost = writes.filter(hasNoAnswer);
  const refused = writes.filter((write) => Number(write.status) >= 400 && !lost.includes(write));
  // A refusal explains the failure, unless it is that of a second attempt.
  if (refused.length > 0) return lost.some(({ url }) => refused.some((it) => it.url === url));
  if (lost.length > 0) return true;
  // Any other request that is under way may be one that the handler does not wait for.
  if (writes.some(({ status }) => status === undefined) && TIMEOUT_WORDS.test(words)) return true;
  return (isMutating || writes.length > 0) && (isLeaving || NO_ANSWER_WORDS.test(words));
}

/** Calls go through unchanged. It lasts until the signal aborts. */
export function watchRequests(signal: AbortSignal): Requests {
  const requests: Requests = { writes: [], reads: 0, isLeaving: false };
  function begin(url: unknown, method = "GET"): (status: number) => void {
    const write: Write = { url: String(url) };
    const isRead = /^(GET|HEAD|OPTIONS)$/i.test(method);
    if (isRead) requests.reads++;
    else if (!signal.aborted) requests.writes.push(write);
    return (status) => {
      write.status = status;
      if (isRead) requests.reads--;
    };
  }

  wrap(globalThis, "fetch", signal, (fetch) => async (...args) => {
    const [target, options] = args;
    if (isOwn(options)) return fetch(...args);
    const { url = target, method } = target as Partial<Request>;
    const end = begin(url, options?.method ?? method);
    let response: Response | undefined;
    try {
      response = await fetch(...args);
      return response;
    } finally {
      // The status of an opaque response reads 0, although it is an answer.
      end(response ? response.status || 200 : 0);
      // Next.js answers at once with a page's skeleton, and streams the rest.
      if (response?.headers?.get("content-type")?.startsWith("text/x-component")) {
        const endBody = () => requests.reads--;
        requests.reads++;
        response.clone().blob().then(endBody, endBody);
      }
    }
  });
  if (typeof window === "undefined") return requests;
  wrap(
    XMLHttpRequest.prototype,
    "open",
    signal,
    (open) =>
      function (this: XMLHttpRequest, ...args: unknown[]) {
        const onStart = (): void => {
          const end = begin(args[1], String(args[0]));
          // This comes before the events on which a client rejects.
          const onChange = () => this.readyState === this.DONE && end(this.status);
          this.addEventListener("readystatechange", onChange, { capture: true });
        };
        this.addEventListener("loadstart", onStart, { once: true });
        Reflect.apply(open, this, args);
      },
  );
  const onLeaving = async (): Promise<void> => {
    requests.isLeaving = true;
    await endOfTask();
    requests.wasLeaving = true;
  };
  // In an app's tests, jsdom may refuse Node's signal as an option.
  window.addEventListener("beforeunload", onLeaving);
  signal.addEventListener("abort", () => window.removeEventListener("beforeunload", onLeaving));
  return requests;
}

/**
 * Outlasts the promises that settle in this task. A timer will not do: on a busy page that is
 * unloading, Chromium aborts the requests without running another.
 */
async function endOfTask(): Promise<void> {
  for (let i = 0; i < LONGEST_PROMISE_CHAIN; i++) await undefined;
}

/** Puts a function in the place of another, until the signal aborts. */
export function wrap<Owner, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  signal: AbortSignal,
  around: (original: Owner[Key]) => Owner[Key],
): void {
  const original = owner[key];
  const wrapper = around(original);
  // A page that has frozen the original only loses the wait for its requests.
  Reflect.set(owner as object, key, wrapper);
  signal.addEventListener("abort", () => {
    // Whoever has wrapped it since still calls ours.
    if (owner[key] === wrapper) owner[key] = original;
  });
}
