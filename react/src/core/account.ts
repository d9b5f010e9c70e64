import type { ChatList } from "./chat-list.js";
import type { ChatStore, Opening, StoredConversation } from "./stored/index.js";
import type { Transport } from "./transport.js";
import type { Host } from "./turn-loop.js";

type StoredCode = typeof import("./stored/index.js");

let loaded: StoredCode | undefined;

async function loadStoredCode(): Promise<StoredCode> {
  loaded ??= await import("./stored/index.js").catch((cause: unknown) => {
    throw new Error("The chat could not be loaded. Reload the page.", { cause });
  });
  return loaded;
}

/** All that belongs to the signed-in user. The next user gets a new one. */
export class Account {
  /** There is none until something draws it. */
  list: ChatList | undefined;
  /** The calls whose result the app has been told of. */
  readonly told = new Set<string>();
  #store: ChatStore | undefined;

  constructor(
    readonly key: number,
    readonly user: string | number | null | undefined,
    readonly transport: Transport,
    readonly isStored: boolean,
    readonly onDeleted: (chatId: string) => void,
    /** If the endpoint told of the change of user, which may surprise: the `opened` count just after. */
    readonly noticedAt?: number,
  ) {}

  async store(): Promise<ChatStore> {
    if (!this.isStored) throw new Error("The list of chats needs <Pilot chats>.");
    return this.#storeIn(await loadStoredCode());
  }

  /** Any request shows who is signed in, so one is made even if no list is drawn. */
  refresh(): void {
    (this.list?.refresh() ?? this.store().then((store) => store.list())).catch(
      this.transport.report,
    );
  }

  /** A promise only until the code for stored chats has arrived. */
  open(host: Host, opening: Opening): StoredConversation | Promise<StoredConversation> {
    const open = (code: StoredCode) =>
      new code.StoredConversation(host, this.#storeIn(code), opening);
    return loaded ? open(loaded) : loadStoredCode().then(open);
  }

  #storeIn(code: StoredCode): ChatStore {
    this.#store ??= new code.ChatStore(this.transport, () => this.list?.refreshIfWatched());
    return this.#store;
  }
}
