import type { UIMessage } from "ai";
import { callsOf, fromLastCalls, keyOf, textOf, waitingCalls, withCall } from "../history.js";
import { type ChatSnapshot, isBusy } from "../snapshot.js";
import type { Unsent } from "./storage.js";

export interface Merged {
  messages: UIMessage[];
  /** Those of them that Retry has to post. */
  toPost: UIMessage[];
  /** The user's messages that have no place in this chat. */
  leftOver: UIMessage[];
}

/** Decides what of a refused turn is still to be sent, since the chat may have moved on. */
export function merge(now: ChatSnapshot, { chatId, reply, asked }: Unsent): Merged {
  const unchanged = { messages: now.messages, toPost: [] };
  if (now.chatId !== chatId && now.chatId !== null) return { ...unchanged, leftOver: asked };
  const inChat = (message: UIMessage) => now.messages.find(({ id }) => id === message.id);
  const missing = asked.filter((it) => !inChat(it));
  const edited = asked.filter((it) => textOf(inChat(it) ?? it) !== textOf(it));
  const last = now.messages.at(-1);
  const answers = reply && last && restsAt(last, reply) ? answersIn(reply) : [];
  if (!answers[0] && isBusy(now.status)) return { ...unchanged, leftOver: [...edited, ...missing] };

  let messages = [...now.messages, ...missing];
  for (const call of answers) messages = withCall(messages, keyOf(last as UIMessage, call), call);
  // An app that saves the chat has saved the refused message with it.
  const endsInIt = last && last.id === asked.at(-1)?.id && !edited[0];
  const from = now.messages.length - (answers[0] || endsInIt ? 1 : 0);
  return { messages, toPost: messages.slice(from), leftOver: edited };
}

export function answersIn(reply: UIMessage) {
  const waiting = waitingCalls([reply]);
  return callsOf(reply).filter((call) => !waiting.includes(call));
}

/** Whether the model has yet to go on from the step that has these answers. */
function restsAt(last: UIMessage, reply: UIMessage): boolean {
  const laterSteps = fromLastCalls(last).parts.filter(
    ({ type }, at) => at && type === "step-start",
  );
  const [own, kept] = [last, reply].map((it) => callsOf(it).at(-1)?.toolCallId);
  return last.id === reply.id && own === kept && !laterSteps[0];
}
