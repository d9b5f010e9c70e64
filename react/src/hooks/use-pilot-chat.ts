import type { FileUIPart, UIMessage } from "ai";
import { useMemo } from "react";
import { type ChatStatus, isBusy } from "../core/chat.js";
import type { ToolProgress } from "../core/notes.js";
import { useCell, usePilot } from "../provider/context.js";

export interface PilotChat {
  messages: UIMessage[];
  status: ChatStatus;
  /** Whether a turn is under way, so that there is something to stop. */
  isLoading: boolean;
  /** Its message is fit to show. */
  error: Error | undefined;
  /** The newest report of each server tool, by call id. */
  progress: Record<string, ToolProgress>;
  /** Starts a turn, stopping any that is under way. Resolves when it ends, and never rejects. */
  sendMessage: (text: string, files?: FileUIPart[]) => Promise<void>;
  stop: () => void;
  /** Goes on after an error, without running any call again. */
  retry: () => Promise<void>;
  newChat: () => void;
}

/** The chat of the surrounding `<Pilot>`, for drawing your own. */
export function usePilotChat(): PilotChat {
  const { chat } = usePilot();
  const { messages, status, error, notes } = useCell(chat.snapshot);
  const progress = useMemo(
    () =>
      Object.fromEntries(
        [...notes].flatMap(([id, note]) => (note.progress ? [[id, note.progress]] : [])),
      ),
    [notes],
  );
  const { sendMessage, stop, retry, newChat } = chat;
  const isLoading = isBusy(status);
  return { messages, status, isLoading, error, progress, sendMessage, stop, retry, newChat };
}
