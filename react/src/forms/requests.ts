// Notes the requests that a page makes during a submit. A handler that calls `mutation.mutate()`
// returns at once, and nothing else tells that its work is still under way.

/** A request that may change something. */
export interface Write {
  /** It has none until it ends, and 0 if it got no answer. */
  status?: number;
}

/** Calls go through unchanged. It lasts until the signal aborts. */
export function watchWrites(signal: AbortSignal): Write[] {
  const writes: Write[] = [];
  function begin(method = "GET"): (status: number) => void {
    const write: Write = {};
    if (!signal.aborted && !/^(GET|HEAD|OPTIONS)$/i.test(method)) writes.push(write);
    return (status) => {
      write.status = status;
    };
  }

  wrap(globalThis, "fetch", signal, (fetch) => async (...args) => {
    const [request, options] = args;
    const end = begin(options?.method ?? (request as Partial<Request>).method);
    let response: Response | undefined;
    try {
      response = await fetch(...args);
      return response;
    } finally {
      end(response?.status ?? 0);
    }
  });
  wrap(
    XMLHttpRequest.prototype,
    "open",
    signal,
    (open) =>
      function (this: XMLHttpRequest, ...args: unknown[]) {
        const onStart = (): void => {
          const end = begin(String(args[0]));
          this.addEventListener("loadend", () => end(this.status), { once: true });
        };
        this.addEventListener("loadstart", onStart, { once: true });
        Reflect.apply(open, this, args);
      },
  );
  return writes;
}

function wrap<Owner, Key extends keyof Owner>(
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
