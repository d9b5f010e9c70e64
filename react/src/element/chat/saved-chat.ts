import type { UIMessage } from "ai";
import { withFilesWithin, writeWhatFits } from "../../core/fitting.js";
import { type Call, mapCalls } from "../../core/history.js";
import { outcomeOf } from "../../core/outcomes.js";
import { restore } from "../../core/saved.js";
import { Transport } from "../../core/transport.js";
import { PROMPT_SECONDS } from "../../core/turn-loop.js";
import { type Attributes, apiUrlOf } from "../attributes.js";
import { readStored, writeStored, writeText } from "../storage.js";
import { headersOf } from "./headers.js";

// The app needs this storage too, and a browser gives both about 5 MB.
const MOST_CHARACTERS = 2_000_000;
const LOST_RESULT =
  "[The call ran, but there was no room to keep its result when the page loaded.]";

interface Stored {
  messages: UIMessage[];
  /** Whose it is, by the `user` attribute and by the endpoint's header. */
  user?: string;
  owner?: string;
  /** When the page closed, if its next request was known not to have gone. */
  pausedAt?: number;
}

/** A chat that the page holds, kept for this tab's next page and only for the same user. */
export class SavedChat {
  readonly initialMessages: UIMessage[];
  /** Whether its turn can go on without anything being asked of the endpoint twice. */
  readonly goesOn: boolean;
  readonly #apiUrl: string;
  readonly #stored: Stored;
  /** Whether storage holds a chat that is not showing, since the endpoint did not say whose it is. */
  readonly #hidesChat: boolean;
  #isClosed = false;

  constructor(apiUrl: string, { pausedAt = 0, ...stored }: Stored, hidesChat = false) {
    this.#hidesChat = hidesChat;
    this.#apiUrl = apiUrl;
    this.#stored = stored;
    this.initialMessages = stored.messages;
    this.goesOn = Date.now() - pausedAt < PROMPT_SECONDS * 1000;
    if (pausedAt) write(apiUrl, stored);
  }

  save(messages: UIMessage[], owner: string | undefined): void {
    if (this.#isClosed) return;
    // A reload may bring that chat back, so a message that is refused too must not replace it.
    if (this.#hidesChat && messages.every(({ role }) => role === "user")) return;
    this.#stored.messages = messages;
    // Someone else may sign in from another tab, and the chat does not become theirs by that.
    this.#stored.owner ??= owner;
    write(this.#apiUrl, this.#stored);
  }

  /** Unmounting cancels the open question, which the next page must still find. */
  close(isPaused: boolean): void {
    this.#isClosed = true;
    if (isPaused) write(this.#apiUrl, { ...this.#stored, pausedAt: Date.now() });
  }

  /** It is not, if the endpoint names another user. */
  async isStillTheirs(settings: Attributes): Promise<boolean> {
    const { owner } = this.#stored;
    const now = owner && (await whoIsSignedIn(settings));
    return !now || now.owner === owner;
  }
}

function write(apiUrl: string, stored: Stored): void {
  const within = (limit: number): Stored => {
    const messages = mapCalls(stored.messages, (call) => withResultWithin(limit, call));
    return { ...stored, messages: messages.map((it) => withFilesWithin(limit, it)) };
  };
  writeWhatFits(MOST_CHARACTERS, within, (text) => writeText("saved-chat", apiUrl, text));
}

/** A call keeps its input and its outcome, so that nothing runs otherwise, or again. */
function withResultWithin(limit: number, call: Call): Call {
  const isLost = outcomeOf(call) === "done" && JSON.stringify(call.output ?? null).length > limit;
  return isLost ? ({ ...call, output: LOST_RESULT } as Call) : call;
}

/** Nothing, where the endpoint stores the chats. */
export async function openSavedChat(settings: Attributes): Promise<SavedChat | undefined> {
  if (settings.chats) return undefined;
  const apiUrl = apiUrlOf(settings);
  const stored = readStored<Stored>("saved-chat", apiUrl);
  const empty = { messages: [], user: settings.user };
  if (!canBeRestored(stored.messages)) return new SavedChat(apiUrl, empty);
  const now = await whoIsSignedIn(settings);
  const isTheirs = now && now.owner === stored.owner && settings.user === stored.user;
  if (now && !isTheirs) writeStored("saved-chat", apiUrl, {});
  return new SavedChat(apiUrl, isTheirs ? (stored as Stored) : empty, !now);
}

function canBeRestored(messages: UIMessage[] | undefined): boolean {
  try {
    return restore(messages).messages.length > 0;
  } catch {
    // Storage can hold something else.
    return false;
  }
}

/** Nothing, if the endpoint does not say. One without sign-in answers with no owner. */
function whoIsSignedIn(settings: Attributes): Promise<{ owner?: string } | undefined> {
  const options = { apiUrl: apiUrlOf(settings), headers: headersOf(settings) };
  const transport = new Transport(
    () => options,
    () => {},
  );
  return transport.post({ op: "owner" }).then(
    () => transport,
    () => undefined,
  );
}
