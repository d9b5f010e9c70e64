import type { UIMessage } from "ai";
import type { Note } from "./notes.js";
import type { Outcome } from "./outcomes.js";

export type ChatStatus = "ready" | "submitted" | "streaming" | "running" | "waiting" | "error";

/** Whether a turn is under way. */
export function isBusy(status: ChatStatus): boolean {
  return status !== "ready" && status !== "error";
}

/** Which of a message's versions is showing, counted from 0. */
export interface Branch {
  index: number;
  count: number;
}

/** A call that was done, or may have taken effect, in a version of the chat that is not showing. */
export interface ReplacedCall {
  name: string;
  input: unknown;
  outcome: Outcome;
}

export interface ChatSnapshot {
  /** Null for a new chat, until its first message. */
  chatId: string | null;
  messages: UIMessage[];
  status: ChatStatus;
  error: Error | undefined;
  notes: ReadonlyMap<string, Note>;
  /** Whether a stored chat's messages have yet to arrive. */
  isOpening: boolean;
  /** Whether the page has lost a stored chat's endpoint, and is trying again. */
  isReconnecting: boolean;
  /** The cursor of the messages before these, if there are any. */
  earlier: string | undefined;
  branches: Readonly<Record<string, Branch>>;
  /** The calls of the versions that a regeneration or an edit has replaced, newest first. */
  replaced: readonly ReplacedCall[];
  /** The text that the user has given a message and that the chat has not taken, by its id. */
  edits: Readonly<Record<string, string>>;
}

export const EMPTY: ChatSnapshot = {
  chatId: null,
  messages: [],
  status: "ready",
  error: undefined,
  notes: new Map(),
  isOpening: false,
  isReconnecting: false,
  earlier: undefined,
  branches: {},
  replaced: [],
  edits: {},
};
