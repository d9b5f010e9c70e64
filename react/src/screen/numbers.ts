// The numbers of controls. In one tab a number is given once, so it never comes to mean another control.

const KEY = "agentickit-pai:controls";
const MOST = { controls: 3000, requests: 20 };

interface Stored {
  next: number;
  /** The one that was shown longest ago comes first. */
  controls: [key: string, number: number][];
  requests: string[];
}

/** Each instance reads the tab's storage, which a page that Back has revived must not overwrite. */
export class Numbers {
  /** Where storage is blocked, numbers last as long as the page. */
  static #kept: Stored = { next: 1, controls: [], requests: [] };

  readonly #byKey: Map<string, number>;
  readonly #requests: string[];
  #next: number;

  /** `used` is the highest number in the chat, which another tab may have given. */
  constructor(used = 0) {
    const { next, controls, requests } = read() ?? Numbers.#kept;
    this.#next = Math.max(next, used + 1);
    this.#byKey = new Map(controls);
    this.#requests = requests;
  }

  give(key: string): number {
    const number = this.#byKey.get(key) ?? this.#next++;
    this.#byKey.delete(key);
    this.#byKey.set(key, number);
    return number;
  }

  numberOf(key: string): number | undefined {
    return this.#byKey.get(key);
  }

  keyOf(number: number): string | undefined {
    return [...this.#byKey].find(([, it]) => it === number)?.[0];
  }

  /** Whether this tab's screen went with that request, so that the reply's numbers are this tab's. */
  wentWith(request: string): boolean {
    return this.#requests.includes(request);
  }

  save(request: string): void {
    Numbers.#kept = {
      next: this.#next,
      controls: [...this.#byKey].slice(-MOST.controls),
      requests: [...this.#requests, request].slice(-MOST.requests),
    };
    try {
      // An older copy must not outlive a failure, since it would give its numbers again.
      sessionStorage.removeItem(KEY);
      sessionStorage.setItem(KEY, JSON.stringify(Numbers.#kept));
    } catch {
      // It is full or blocked.
    }
  }
}

function read(): Stored | undefined {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Stored;
    return stored.controls.every(Array.isArray) && stored.requests.length ? stored : undefined;
  } catch {
    // It is empty or blocked, or holds something else.
    return undefined;
  }
}
