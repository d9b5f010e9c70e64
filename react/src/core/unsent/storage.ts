import type { UIMessage } from "ai";
import { LOST_FILE, partWithin, withFilesWithin, writeWhatFits } from "../fitting.js";
import { filesOf } from "../history.js";
import type { Draft } from "../queue.js";
import type { ChatSnapshot } from "../snapshot.js";

// The app needs this storage too, and a browser gives both about 5 MB.
const MOST_CHARACTERS = 1_000_000;

/** What a user had written or answered in one chat, and the endpoint may lack. */
export interface Unsent {
  chatId: string | null;
  /** The last step of the reply whose calls have answers. */
  reply?: UIMessage;
  /** Its approved calls that no request can have started. */
  refused?: string[];
  asked: UIMessage[];
  /** Whether a file of theirs was left out, so that they cannot be sent as they are. */
  lacksFiles?: boolean;
  /** Until when it is sent without Retry, since a page load was all that interrupted it. */
  goesOnUntil?: number;
  drafts: Draft[];
  edits: ChatSnapshot["edits"];
}

/** All that one user has left unsent. */
export interface Kept {
  /** Who that is, by the `user` prop and by the endpoint's header, as far as the page knew. */
  user?: string;
  owner?: string;
  /** When the page closed, if that is why this was kept. */
  closedAt?: number;
  /** The stored chat that was showing, if this was kept because the user changed. */
  openChatId?: string;
  chats: Unsent[];
}

/** It is in `sessionStorage`, so that it reaches no other tab and ends with this one. */
export function readKept(apiUrl: string): Kept[] {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(apiUrl)) ?? "[]").filter((it: Kept) =>
      it.chats.every(({ asked, drafts, edits }) => [asked, drafts].every(Array.isArray) && edits),
    );
  } catch {
    // Storage can be blocked, or hold something else.
    return [];
  }
}

export function writeKept(apiUrl: string, all: Kept[]): void {
  writeWhatFits(
    MOST_CHARACTERS,
    (limit) => all.map((it) => ({ ...it, chats: it.chats.map((chat) => within(limit, chat)) })),
    (text) => write(apiUrl, all[0] && text),
  );
}

/** A message keeps its id, by which it is known if it has arrived after all. */
function within(limit: number, unsent: Unsent): Unsent {
  const asked = unsent.asked.map((it) => withFilesWithin(limit, it));
  const drafts = unsent.drafts.map(({ text, files }) => ({
    text,
    files: files.map((file) => partWithin(limit, file)),
  }));
  const isLacking = asked.flatMap(filesOf).some(({ url }) => url === LOST_FILE);
  return { ...unsent, asked, drafts, lacksFiles: isLacking || unsent.lacksFiles };
}

function write(apiUrl: string, text: string | undefined): boolean {
  try {
    if (text) sessionStorage.setItem(keyOf(apiUrl), text);
    else sessionStorage.removeItem(keyOf(apiUrl));
    return true;
  } catch {
    // It is full or blocked.
    return false;
  }
}

function keyOf(apiUrl: string): string {
  return `agentickit-pai:unsent:${apiUrl}`;
}
