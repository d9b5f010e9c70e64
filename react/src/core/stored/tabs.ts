import { generateId } from "ai";

const KEY = "agentickit-pai:tab";
const CHANNEL = "agentickit-pai:chats";

let tab: string | undefined;

/** The same after a reload. It is in storage only during one, so a duplicated tab gets its own. */
export function tabId(): string {
  if (tab) return tab;
  const id = inStorage((storage) => storage.getItem(KEY)) || generateId();
  const forget = () => inStorage((storage) => storage.removeItem(KEY));
  forget();
  window.addEventListener("pageshow", forget);
  window.addEventListener("pagehide", () => inStorage((storage) => storage.setItem(KEY, id)));
  tab = id;
  return id;
}

function inStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    // Storage can be blocked. A reloaded tab then waits its turn as any other does.
    return undefined;
  }
}

export function tellTabs(id: string, sender?: string): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage({ id, sender });
  channel.close();
}

/** How this browser's tabs hear of a change to their chat, so that an idle one needs no connection. */
export class OtherTabs extends EventTarget {
  readonly #chatId: () => string;
  readonly #sender = generateId();
  readonly #channel = new BroadcastChannel(CHANNEL);

  constructor(chatId: () => string) {
    super();
    this.#chatId = chatId;
    this.#channel.onmessage = ({ data }) => {
      if (data?.id === chatId() && data.sender !== this.#sender)
        this.dispatchEvent(new Event("change"));
    };
  }

  /** It works after `close` too, since a request may end later. */
  tell = (): void => tellTabs(this.#chatId(), this.#sender);

  close(): void {
    this.#channel.close();
  }
}
