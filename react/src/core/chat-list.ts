import { Cell } from "./cell.js";
import { toError } from "./json.js";
import type { ChatStore, ChatSummary } from "./stored/chat-store.js";
import type { Transport } from "./transport.js";

export interface ListSnapshot {
  chats: ChatSummary[];
  /** The cursor of older chats, if there are any. */
  next: string | undefined;
  isLoading: boolean;
  error: Error | undefined;
}

/** Whose list it is. */
interface Owner {
  list: ChatList | undefined;
  store(): Promise<ChatStore>;
  onDeleted(id: string): void;
  transport: Transport;
}

/** An app that draws no list does not bundle it. */
export function listOf(owner: Owner): ChatList {
  owner.list ??= new ChatList(owner);
  return owner.list;
}

/** One user's list of chats. Its requests go one at a time, so a slow page undoes no change. */
export class ChatList {
  readonly snapshot = new Cell<ListSnapshot>({
    chats: [],
    next: undefined,
    isLoading: true,
    error: undefined,
  });

  readonly #owner: Owner;
  #queue: Promise<unknown> = Promise.resolve();
  #refresh: Promise<unknown> | undefined;
  #watchers = 0;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  /** Loads the list, and again after each message, until the returned function is called. */
  watch(): () => void {
    this.#watchers++;
    void this.refresh();
    return () => this.#watchers--;
  }

  refreshIfWatched = (): void => {
    if (this.#watchers > 0) void this.refresh();
  };

  /** Loads the newest chats. Older ones that were loaded stay. */
  refresh = async (): Promise<void> => {
    this.#refresh ??= this.#change(async (store, { chats, next }) => {
      // One that is asked for from now on may see more than this one does.
      this.#refresh = undefined;
      this.#set({ isLoading: true });
      const page = await store.list();
      const at = page.next ? chats.findIndex(({ id }) => id === page.chats.at(-1)?.id) : -1;
      const older = at < 0 ? [] : without(chats.slice(at + 1), page.chats);
      return { chats: [...page.chats, ...older], next: older[0] ? next : page.next };
    });
    await this.#refresh;
  };

  loadMore = async (): Promise<void> => {
    const cursor = this.snapshot.get().next;
    await this.#change(async (store, { chats, next }) => {
      if (!cursor || next !== cursor) return {};
      this.#set({ isLoading: true });
      const page = await store.list(cursor);
      return { chats: [...chats, ...without(page.chats, chats)], next: page.next };
    });
  };

  rename = (id: string, title: string): Promise<boolean> => {
    return this.#change(async (store, { chats }) => {
      await store.rename(id, title);
      return { chats: chats.map((chat) => (chat.id === id ? { ...chat, title } : chat)) };
    });
  };

  delete = (id: string): Promise<boolean> => {
    return this.#change(async (store, { chats }) => {
      await store.delete(id);
      this.#owner.onDeleted(id);
      return { chats: chats.filter((chat) => chat.id !== id) };
    });
  };

  /** Tells whether it worked. */
  #change(
    work: (store: ChatStore, now: ListSnapshot) => Promise<Partial<ListSnapshot>>,
  ): Promise<boolean> {
    const done = this.#queue.then(async () => {
      try {
        const store = await this.#owner.store();
        this.#set({ error: undefined });
        this.#set({ ...(await work(store, this.snapshot.get())), isLoading: false });
        return true;
      } catch (error) {
        this.#set({ isLoading: false, error: toError(error) });
        this.#owner.transport.report(error);
        return false;
      }
    });
    this.#queue = done;
    return done;
  }

  #set(change: Partial<ListSnapshot>): void {
    this.snapshot.set({ ...this.snapshot.get(), ...change });
  }
}

function without(chats: ChatSummary[], others: ChatSummary[]): ChatSummary[] {
  const ids = new Set(others.map(({ id }) => id));
  return chats.filter(({ id }) => !ids.has(id));
}
