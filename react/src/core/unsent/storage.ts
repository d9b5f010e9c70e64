import type { UIMessage } from "ai";
import { textOf } from "../history.js";
import type { Draft } from "../queue.js";

// The app needs this storage too, and a browser gives both about 5 MB.
const MOST_CHARACTERS = 1_000_000;

/** What a user had written or answered, and the endpoint lacked, when they left to sign in. */
export interface Unsent {
  /** Who that was, by the `user` prop and by the endpoint's header, as far as the page knew. */
  user?: string;
  owner?: string;
  leftAt: number;
  chatId: string | null;
  /** The last step of the reply whose calls have answers. */
  reply?: UIMessage;
  /** Its approved calls that no request can have started. */
  refused?: string[];
  asked: UIMessage[];
  drafts: Draft[];
}

/** It is in `sessionStorage`, so that it reaches no other tab and ends with this one. */
export function readUnsent(apiUrl: string): Unsent[] {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(apiUrl)) ?? "[]").filter(
      (it: Unsent) => Array.isArray(it.asked) && Array.isArray(it.drafts),
    );
  } catch {
    // Storage can be blocked, or hold something else.
    return [];
  }
}

export function writeUnsent(apiUrl: string, all: Unsent[]): void {
  const whole = JSON.stringify(all);
  if (whole.length <= MOST_CHARACTERS && write(apiUrl, all[0] && whole)) return;
  write(apiUrl, JSON.stringify(all.map(withoutFiles)));
}

/** The words return to the message box, where the user can attach the files again. */
function withoutFiles(unsent: Unsent): Unsent {
  const texts = [...unsent.asked.map(textOf), ...unsent.drafts.map(({ text }) => text)];
  return { ...unsent, asked: [], drafts: texts.map((text) => ({ text, files: [] })) };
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
