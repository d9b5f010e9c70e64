// What a chat's messages say about the screens that the model has seen.
import type { UIMessage } from "ai";
import type { Part } from "../core/outcomes.js";
import { refsIn } from "./parameters.js";

export function turnOf(messages: UIMessage[]): string | undefined {
  return messages.findLast(({ role }) => role === "user")?.id;
}

/** Names the next request, by its turn and by how many calls a page has answered in that turn. */
export function nextRequest(messages: UIMessage[], parts = messages.at(-1)?.parts ?? []): string {
  const isThePages = (part: Part) =>
    "toolCallId" in part &&
    (part.approval || (part.type === "dynamic-tool" && !part.providerExecuted));
  return `${turnOf(messages)} ${parts.filter(isThePages).length}`;
}

/** Names the request whose reply has the calls that are waiting. */
export function lastRequest(messages: UIMessage[]): string {
  const parts = messages.at(-1)?.parts ?? [];
  const step = parts.findLastIndex(({ type }) => type === "step-start");
  return nextRequest(messages, parts.slice(0, Math.max(step, 0)));
}

/** The highest number that a call has used. One that failed may have been made up. */
export function highestUsed(messages: UIMessage[]): number {
  const isUse = (part: Part) =>
    part.type === "dynamic-tool" &&
    part.toolName.startsWith("screen_") &&
    (part.output as { ok?: boolean } | undefined)?.ok;
  const uses = messages.flatMap(({ parts }) => parts.filter(isUse)) as { input?: unknown }[];
  return uses.flatMap(({ input }) => refsIn(input)).reduce((a, b) => Math.max(a, b), 0);
}
