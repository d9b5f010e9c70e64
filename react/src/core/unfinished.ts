// A saved chat says on its last message that its turn never finished, since the parts do not show it.
import type { UIMessage } from "ai";
import { type ErrorDetails, isAuthError } from "./request-error.js";

/** Why a turn did not finish, as it is saved. */
export interface Unfinished {
  message: string;
  details?: ErrorDetails;
}

export const CUT_OFF: Unfinished = {
  message: "The reply was interrupted.",
  details: { code: "interrupted" },
};
const NOT_SENT: Unfinished = { message: "This was not sent.", details: { code: "unsent" } };

export function notSent(): Error {
  return errorOf(NOT_SENT);
}

/** What is still true of a failure after a reload, when the user may be signed in and online again. */
export function unfinishedBy(error: Error & { details?: ErrorDetails }): Unfinished {
  const { message, details } = error;
  if (isAuthError(error) || details?.code === "page_expired") return NOT_SENT;
  return details && details.code !== "auth" ? { message, details } : CUT_OFF;
}

export function withMark(messages: UIMessage[], pilotUnfinished?: Unfinished): UIMessage[] {
  const last = messages.at(-1);
  if (!last || !pilotUnfinished) return messages;
  return messages.with(-1, {
    ...last,
    metadata: { ...(last.metadata as object), pilotUnfinished },
  });
}

/** The messages without their mark, and the error that it stands for. */
export function withoutMark(messages: UIMessage[]): [UIMessage[], Error?] {
  const last = messages.at(-1) as UIMessage;
  const { pilotUnfinished, ...others } = (last?.metadata ?? {}) as Record<string, Unfinished>;
  if (!pilotUnfinished) return [messages];
  const metadata = Object.keys(others)[0] ? others : undefined;
  return [messages.with(-1, { ...last, metadata }), errorOf(pilotUnfinished)];
}

export function errorOf({ message, details }: Unfinished): Error {
  return Object.assign(new Error(message), { details });
}
