import { textOf, waitingCalls } from "../history.js";
import { withKnown } from "../late-results.js";
import type { ChatSnapshot } from "../snapshot.js";
import type { StoredChat } from "./chat-store.js";
import type { StoredFiles } from "./files.js";

/** What the page holds of a stored chat: its newest messages, and the way to the rest. */
type Copy = Pick<ChatSnapshot, "messages" | "branches" | "earlier">;

/** Earlier messages that the page has loaded stay, and so do the bytes of files that it sent. */
export function withNewest(copy: Copy, chat: StoredChat, files: StoredFiles): Copy {
  const at = copy.messages.findIndex(({ id }) => id === chat.messages[0]?.id);
  const kept = copy.messages.slice(0, Math.max(at, 0));
  const shown = new Map(copy.messages.map((message) => [message.id, message]));
  const newest = withKnown(chat.messages, copy.messages).map((stored) => {
    const own = shown.get(stored.id);
    if (own?.role !== "user" || textOf(own) !== textOf(stored)) return stored;
    files.learn(own, stored);
    return own;
  });
  // A reply in progress is not in the endpoint's copy. The page's stays until it is streamed again.
  const [asked, reply] = copy.messages.slice(-2);
  if (chat.running && reply?.role === "assistant" && asked === newest.at(-1)) newest.push(reply);
  const branches = Object.entries(copy.branches).filter(([id]) => kept.some((it) => it.id === id));
  return {
    messages: [...kept, ...newest],
    branches: { ...Object.fromEntries(branches), ...chat.branches },
    earlier: kept.length > 0 ? copy.earlier : chat.next,
  };
}

export function withEarlier(copy: Pick<StoredChat, "messages" | "branches">, page: StoredChat) {
  const shown = new Set(copy.messages.map(({ id }) => id));
  return {
    messages: [...page.messages.filter(({ id }) => !shown.has(id)), ...copy.messages],
    branches: { ...page.branches, ...copy.branches },
  };
}

/** Whether the question about this call is still open, and has not been answered in another tab. */
export function stillAsks(chat: StoredChat | undefined, callId = ""): boolean {
  const isWaiting = waitingCalls(chat?.messages ?? []).some((call) => call.toolCallId === callId);
  return isWaiting && !chat?.started?.includes(callId);
}
