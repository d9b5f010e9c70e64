// What of the open chat is unsent, and how that returns to it.
import type { UIMessage } from "ai";
import type { Chat } from "../chat.js";
import type { Conversation } from "../conversation.js";
import { approvedCalls, keyOf, textOf, waitingCalls } from "../history.js";
import { fromLastCalls } from "../last-step.js";
import { type Draft, draftOf, queueOf } from "../queue.js";
import { isBusy } from "../snapshot.js";
import { PROMPT_SECONDS } from "../turn-loop.js";
import { notSent } from "../unfinished.js";
import { answersIn, merge } from "./merge.js";
import type { Unsent } from "./storage.js";

export function isEmpty({ reply, asked, drafts, edits }: Unsent): boolean {
  return !(reply ?? asked[0] ?? drafts[0] ?? Object.keys(edits)[0]);
}

/** The first message names a chat, so without it the chat is not stored, and cannot be opened again. */
export function isUnstored({ chatId, asked }: Unsent): boolean {
  return asked[0]?.id === chatId;
}

export function unsentIn(chat: Chat): Unsent {
  const { chatId, notes, error, isReconnecting, edits, status } = chat.snapshot.get();
  const { conversation } = chat;
  const messages = conversation?.unsent() ?? [];
  const [step] = messages.filter(({ role }) => role === "assistant").map(fromLastCalls);
  // A stored turn that crosses pages is posted again, which the endpoint answers without running twice.
  const crossesPages =
    chat.options.pageSettled ||
    chat.registry.offers().some(({ kind }) => kind === "screen" || kind === "routes");
  const goesOn = chat.options.chats && crossesPages && isBusy(status);
  // Elsewhere, answers that are only on their way have most likely arrived, and are left to that.
  const isOwed = step && (error || isReconnecting || (goesOn && !waitingCalls([step])[0]));
  const reply = isOwed && answersIn(step)[0] ? step : undefined;
  return {
    chatId,
    reply,
    refused: [...notes].flatMap(([id, note]) => (note.isUnsent ? id : [])),
    asked: messages.filter(({ role }) => role === "user"),
    goesOnUntil: goesOn ? Date.now() + PROMPT_SECONDS * 1000 : undefined,
    drafts: queueOf(chat).drafts,
    edits: { ...conversation?.sentEdit, ...edits },
  };
}

/** The same for a chat that is no longer showing, which holds only messages. */
export function messagesIn(conversation: Conversation): Unsent {
  const asked = conversation.unsent().filter(({ role }) => role === "user");
  return { chatId: conversation.now.chatId, asked, drafts: [], edits: {} };
}

/** Returns what is left to wait for another chat. */
export function restore(
  chat: Chat,
  conversation: Conversation,
  unsent: Unsent,
): Unsent | undefined {
  const now = chat.snapshot.get();
  const { chatId, reply, drafts, edits } = unsent;
  // A chat that turns out to be gone has become a new one.
  const isItsChat = chatId === now.chatId || chatId === conversation.missingId;
  if (!isItsChat && chat.options.chats && !isUnstored(unsent)) return unsent;

  const { messages, toPost, leftOver } = merge(now, unsent);
  if (toPost[0]) {
    for (const call of approvedCalls(messages)) {
      // A Retry may have been on its way when the user left.
      const isUnsent = unsent.refused?.includes(call.toolCallId);
      const key = keyOf(messages.at(-1) as UIMessage, call);
      conversation.note(call.toolCallId, { isUnsent });
      if (!isUnsent) conversation.journal.record(key, "running");
    }
    conversation.putBack(messages, notSent(), toPost);
    if (Date.now() < (unsent.goesOnUntil ?? 0)) void conversation.retry();
  }
  if (Object.keys(edits)[0]) conversation.update({ edits: { ...edits, ...now.edits } });
  const queue = queueOf(chat);
  // A `<Pilot>` that React only hid still has its own.
  const isLost = ({ text }: Draft) => !queue.drafts.some((it) => it.text === text);
  queue.takeBack(...leftOver.map(draftOf), ...drafts.filter(isLost));
  return !isItsChat && reply ? { ...unsent, asked: [], drafts: [], edits: {} } : undefined;
}

/** An edit is over once its message has that text. If the message is gone, the text goes to the box. */
export function settleEdits(chat: Chat, conversation: Conversation): void {
  for (const [id, text] of Object.entries(conversation.now.edits)) {
    const message = conversation.now.messages.find((it) => it.id === id);
    if (message && textOf(message) !== text) continue;
    conversation.setEdit(id, undefined);
    if (!message) queueOf(chat).takeBack({ text, files: [] });
  }
}
