import type { StoredChat } from "./chat-store.js";
import { interruptBrowserCalls, textOf } from "./history.js";
import type { ChatSnapshot } from "./snapshot.js";
import type { StoredFiles } from "./stored-files.js";

/** What the page holds of a stored chat: its newest messages, and the way to the rest. */
type Copy = Pick<ChatSnapshot, "messages" | "branches" | "earlier">;

/** Earlier messages that the page has loaded stay, and so do the bytes of files that it sent. */
export function withNewest(copy: Copy, chat: StoredChat, files: StoredFiles): Copy {
  const at = copy.messages.findIndex(({ id }) => id === chat.messages[0]?.id);
  const kept = copy.messages.slice(0, Math.max(at, 0));
  const shown = new Map(copy.messages.map((message) => [message.id, message]));
  const newest = interruptBrowserCalls(chat.messages).map((stored) => {
    const own = shown.get(stored.id);
    if (own?.role !== "user" || textOf(own) !== textOf(stored)) return stored;
    files.learn(own, stored);
    return own;
  });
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
