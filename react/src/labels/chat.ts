import { callLabels } from "./calls.js";
import { fileProblemLabels } from "./file-problems.js";
import { panelLabels } from "./panel.js";
import { statusLabels } from "./status.js";

export const chatLabels = {
  ...callLabels,
  ...fileProblemLabels,
  ...panelLabels,
  ...statusLabels,

  emptyState: "How can I help?",
  newChatButton: "New chat",

  sendDeclines: "Sending a message declines what is waiting, even if it says yes.",
  sendCancels: "Sending a message cancels what is waiting.",
  behindDialog: "Close the dialog to use the chat.",
  stopButton: "Stop",
  takeBackButton: "Edit before it is sent",
  moreSuggestionsButton: "More…",
  fewerSuggestionsButton: "Fewer",

  removeButton: "Remove",
  attachment: "Attachment",
  attachmentTooLarge: "does not fit. A chat holds 10 MB of attachments.",
  attachmentTooLargeForMessage: "does not fit. A message holds 10 MB of attachments.",
  attachmentUnreadable: "could not be read.",
  dropFiles: "Drop files to attach them",

  conversation: "Conversation",
  you: "You",
  thinking: "Thinking…",
  reasoning: "Reasoning",
  copyButton: "Copy",
  copied: "Copied",
  latestButton: "Go to the newest message",
  earlierButton: "Show earlier messages",

  editButton: "Edit",
  editInput: "Edited text",
  saveButton: "Save",
  cancelButton: "Cancel",
  regenerateButton: "Regenerate",
  previousVersionButton: "Previous version",
  nextVersionButton: "Next version",
  version: "{index} of {count}",
  copyReplyButton: "Copy reply",

  rateUpButton: "Good reply",
  rateDownButton: "Bad reply",
  commentInput: "Add a comment (optional)",
  commentButton: "Save comment",
  noCommentButton: "No comment",
  commentSent: "Thank you.",
  ratingFailed: "That was not saved. Try again.",

  chats: "Chats",
  backButton: "Back to the conversation",
  noChats: "No chats yet.",
  untitledChat: "Untitled chat",
  chatWaiting: "Waiting for you",
  renameChatButton: "Rename {title}",
  chatTitleInput: "Title",
  deleteChatButton: "Delete {title}",
  deleteChatQuestion: "Delete “{title}”? This cannot be undone.",
  deleteButton: "Delete",
};
