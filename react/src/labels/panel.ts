/** Those of an empty panel, which `<pilot-chat>` draws before it has loaded the chat. */
export const panelLabels = {
  title: "Assistant",
  openButton: "Open assistant",
  closeButton: "Close assistant",
  retryButton: "Retry",
  input: "Message",
  inputPlaceholder: "Ask anything…",
  sendButton: "Send",
  queued: "Will be sent next",
  attachButton: "Attach files",
};
