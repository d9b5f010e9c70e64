import type { UIMessage } from "ai";
import { callsOf, keyOf, waitingCalls, withCall } from "../history.js";
import { fromLastCalls } from "../last-step.js";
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
export function merge(now: ChatSnapshot, { chatId, reply, asked, lacksFiles }: Unsent): Merged {
  const missing = asked.filter((it) => !now.messages.some(({ id }) => id === it.id));
  const last = now.messages.at(-1);
  const answers = reply && last && restsAt(last, reply) ? answersIn(reply) : [];
  const isOtherChat = now.chatId !== chatId && now.chatId !== null;
  if (isOtherChat || (!answers[0] && isBusy(now.status)))
    return { messages: now.messages, toPost: [], leftOver: missing };

  let messages = lacksFiles ? now.messages : [...now.messages, ...missing];
  for (const call of answers) messages = withCall(messages, keyOf(last as UIMessage, call), call);
  const toPost = messages.slice(now.messages.length - (answers[0] ? 1 : 0));
  return { messages, toPost, leftOver: lacksFiles ? missing : [] };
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
