import type { UIMessage } from "ai";
import type { Chat } from "./chat.js";

export interface Rating {
  value: "up" | "down";
  comment?: string;
}

export function ratingOf(message: UIMessage): Rating | undefined {
  return (message.metadata as { pilotRating?: Rating } | undefined)?.pilotRating;
}

/** Each chat's newest request. The next waits for it, so that the last rating given is the one kept. */
const newest = new WeakMap<Chat, Promise<unknown>>();

/** Resolves with whether the endpoint has taken it. */
export async function rate(
  chat: Chat,
  messageId: string,
  value: Rating["value"] | null,
  comment?: string,
): Promise<boolean> {
  const { chatId, messages } = chat.snapshot.get();
  const { transport } = chat.account.get();
  const reply = messages.find(({ id, role }) => id === messageId && role === "assistant");
  if (!reply) return false;
  const body = { op: "rate", id: chatId, messageId, value, comment, metadata: reply.metadata };
  const posted = Promise.resolve(newest.get(chat))
    .then(() => transport.post(body))
    .then(
      () => true,
      (error) => {
        transport.report(error);
        return false;
      },
    );
  newest.set(chat, posted);
  const isTaken = await chat.with(async (conversation) => {
    if (!(await posted)) return false;
    conversation.addMetadata(messageId, { pilotRating: value ? { value, comment } : undefined });
    return true;
  });
  return isTaken ?? false;
}
