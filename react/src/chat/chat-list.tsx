import { memo, type ReactNode, useCallback, useEffect, useRef } from "react";
import { activeElement } from "../core/dom.js";
import { usePilotChats } from "../hooks/use-pilot-chats.js";
import { ChatRow } from "./chat-row.js";
import { ErrorNote } from "./error-note.js";
import { useLabels } from "./labels.js";
import { useSeen } from "./use-seen.js";

/** The user's stored chats. `onOpened` is called when one has been chosen. */
export const ChatList = memo(function ChatList({ onOpened }: { onOpened: () => void }): ReactNode {
  const { chats, chatId, isLoading, error, openChat, renameChat, deleteChat, loadMore, refresh } =
    usePilotChats();
  const labels = useLabels();
  const root = useRef<HTMLElement>(null);
  const end = useRef<HTMLDivElement>(null);
  const atEnd = useSeen(end, Boolean(loadMore) && !isLoading && !error);

  useEffect(() => root.current?.focus(), []);
  useEffect(() => {
    if (atEnd) void loadMore?.();
  }, [atEnd, loadMore]);

  const onOpen = useCallback(
    (id: string) => {
      openChat(id);
      onOpened();
    },
    [openChat, onOpened],
  );

  const onDelete = useCallback(
    async (id: string) => {
      const row = [...(root.current?.querySelectorAll("li") ?? [])].find(
        ({ dataset }) => dataset.id === id,
      );
      const neighbour = row?.nextElementSibling ?? row?.previousElementSibling;
      const worked = await deleteChat(id);
      const focused = activeElement();
      if (worked && (focused === document.body || row?.contains(focused))) {
        (neighbour?.querySelector("button") ?? root.current)?.focus();
      }
      return worked;
    },
    [deleteChat],
  );

  function onRetry(): void {
    root.current?.focus({ preventScroll: true });
    void refresh();
  }

  return (
    <div className="pilot-chats">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <nav ref={root} aria-label={labels.chats} tabIndex={0}>
        <ul>
          {chats.map((chat) => (
            <ChatRow
              key={chat.id}
              chat={chat}
              isCurrent={chat.id === chatId}
              onOpen={onOpen}
              onRename={renameChat}
              onDelete={onDelete}
            />
          ))}
        </ul>
        <div ref={end} className="pilot-quiet" role="status">
          {isLoading && (chats.length === 0 || loadMore) && labels.loading}
          {!isLoading && !error && chats.length === 0 && labels.noChats}
        </div>
      </nav>
      {error && <ErrorNote error={error} onRetry={onRetry} />}
    </div>
  );
});
