import { createContext, useContext } from "react";

export const defaultLabels = {
  title: "Assistant",
  emptyState: "How can I help?",
  inputPlaceholder: "Ask anything…",
  input: "Message",
  sendButton: "Send",
  stopButton: "Stop",
  retryButton: "Retry",
  newChatButton: "New chat",
  openButton: "Open assistant",
  closeButton: "Close assistant",
  attachButton: "Attach files",
  removeButton: "Remove",
  copyButton: "Copy",
  copied: "Copied",
  latestButton: "Go to the newest message",
  conversation: "Conversation",
  you: "You",
  thinking: "Thinking…",
  reasoning: "Reasoning",
  attachment: "Attachment",
  attachmentTooLarge: "does not fit. A chat holds 10 MB of attachments.",
  attachmentUnreadable: "could not be read.",
  toolRunning: "Working…",
  toolQueued: "Queued",
  toolWaiting: "Waiting for you",
  toolDone: "Done",
  toolFailed: "Failed",
  toolDeclined: "Declined",
  toolCancelled: "Cancelled",
  toolStopped: "Interrupted",
  toolMistyped: "Not run",
};

export type PilotLabels = typeof defaultLabels;

export const LabelsContext = createContext(defaultLabels);

export function useLabels(): PilotLabels {
  return useContext(LabelsContext);
}

export function withDefaults(labels: Partial<PilotLabels> = {}): PilotLabels {
  const given = Object.entries(labels).filter(([, label]) => label !== undefined);
  return { ...defaultLabels, ...Object.fromEntries(given) };
}
