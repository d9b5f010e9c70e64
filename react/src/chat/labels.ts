import type { TextUIPart } from "ai";
import { ownMember } from "../core/json.js";
import type { ErrorCode } from "../core/request-error.js";
import { useLabelsWith } from "../provider/labels.js";
import type { ConfirmLabels } from "../provider/prompt-options.js";
import type { valueLabels } from "../values/labels.js";
import { attachmentLabels } from "./attachment-labels.js";

export const defaultLabels = {
  title: "Assistant",
  emptyState: "How can I help?",
  openButton: "Open assistant",
  closeButton: "Close assistant",
  newChatButton: "New chat",
  retryButton: "Retry",

  input: "Message",
  inputPlaceholder: "Ask anything…",
  sendButton: "Send",
  stopButton: "Stop",
  queued: "Will be sent next",
  takeBackButton: "Edit before it is sent",
  moreSuggestionsButton: "More…",
  fewerSuggestionsButton: "Fewer",

  attachButton: "Attach files",
  removeButton: "Remove",
  attachment: "Attachment",
  attachmentTooLarge: "does not fit. A chat holds 10 MB of attachments.",
  attachmentTooLargeForMessage: "does not fit. A message holds 10 MB of attachments.",
  attachmentUnreadable: "could not be read.",
  dropFiles: "Drop files to attach them",
  ...attachmentLabels,

  conversation: "Conversation",
  you: "You",
  thinking: "Thinking…",
  reasoning: "Reasoning",
  copyButton: "Copy",
  copied: "Copied",
  latestButton: "Go to the newest message",
  earlierButton: "Show earlier messages",
  stopped: "Stopped",
  loading: "Loading…",
  reconnecting: "Reconnecting…",
  userChanged: "Someone else has signed in, so the last chat was closed.",
  summarizing: "Summarising earlier messages…",
  summarized: "The assistant remembers what is above as a summary.",
  limitReached: "You have reached your usage limit. It resets on {time}.",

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
  renameChatButton: "Rename {title}",
  chatTitleInput: "Title",
  deleteChatButton: "Delete {title}",
  deleteChatQuestion: "Delete “{title}”? This cannot be undone.",
  deleteButton: "Delete",

  toolRunning: "Working…",
  toolQueued: "Queued",
  toolWaiting: "Waiting for you",
  toolDone: "Done",
  toolFailed: "Failed",
  toolDeclined: "Declined",
  toolCancelled: "Cancelled",
  toolStopped: "Interrupted",
  toolMistyped: "Not run",

  toolMayHaveRun: "It may have taken effect. Check before you ask again.",
  toolError: "This did not work.",
  toolApprovalLapsed: "The approval was no longer valid, so nothing ran this time.",
  toolApproved: "You approved this.",
  toolEdited: "You changed this and approved it.",
  toolChosen: "You answered:",
  toolFeedback: "You said: {feedback}",
  undoButton: "Undo",
  undone: "Undone",
  notUndone: "What has changed since was left as it is.",
};

type Notice = "out_of_steps" | "out_of_retries" | "out_of_time" | "no_answer";

/** Those whose English is not here, but with the endpoint, the app's tools or another part. */
interface OtherLabels {
  /** The language of dates, such as "de-AT". The default is the browser's. */
  locale: string;
  errors: Partial<Record<ErrorCode | "other", string>>;
  notices: Partial<Record<Notice, string>>;
  /** The words for a tool's name, or for the name of a member of its input. */
  names: Record<string, string>;
  /** What a question says about a tool, by the tool's name. */
  descriptions: Record<string, string>;
  confirm: Partial<ConfirmLabels>;
  questionNotLoaded: string;
}

/** Any of the chat's labels. `Required<PilotLabels>` is a whole translation. */
export type PilotLabels = Partial<typeof defaultLabels & typeof valueLabels & OtherLabels>;

export type Labels = typeof defaultLabels & PilotLabels;

export function useLabels(): Labels {
  return useLabelsWith(defaultLabels);
}

/** A reply's text, or the app's words for it if it is one of the endpoint's notices. */
export function wordsOf(part: TextUIPart, { notices }: Labels): string {
  return (ownMember(notices, `${part.providerMetadata?.pilot?.notice}`) as string) ?? part.text;
}
