import type { UIMessage } from "ai";
import { isSummary } from "./history.js";

/** Where the chat resumes after the newest summary of its older turns. */
export interface Summary {
  /** The index of the first message that the model still gets. It is -1 if that is not loaded. */
  from: number;
  /** If there is one, the summary also stands for that turn's steps up to this call. */
  afterCall?: string;
  /** In a chat that the page holds. */
  text?: string;
  opaque?: unknown;
}

export function summaryOf(messages: UIMessage[]): Summary | undefined {
  let from = messages.findLastIndex(({ parts }) => parts.some(isSummary));
  const part = messages[from]?.parts.findLast(isSummary);
  if (!part) return undefined;
  const { data } = part as { data?: { turns: number } };
  for (let turns = data?.turns ?? Infinity; turns > 0 && --from >= 0; ) {
    if (messages[from]?.role === "user") turns--;
  }
  return { ...data, from };
}

/** What the endpoint needs of a chat that the page holds. */
export function sinceSummary(messages: UIMessage[]): UIMessage[] {
  const { from = 0, text, opaque } = summaryOf(messages) ?? {};
  return from > 0 && (text || opaque) ? messages.slice(from) : messages;
}
