import { type FileUIPart, isToolUIPart, type UIMessage } from "ai";
import type { Call, Part } from "./outcomes.js";

export type { Call, Part };

export function nameOf(call: Call): string {
  return call.type === "dynamic-tool" ? call.toolName : call.type.slice("tool-".length);
}

/** The calls of the newest message that the page has to run, or ask the user about. */
export function waitingCalls(messages: UIMessage[]): Call[] {
  return callsOf(messages.at(-1)).filter(waitsForPage);
}

export function callsOf(message: UIMessage | undefined): Call[] {
  return message?.parts.filter(isToolUIPart) ?? [];
}

/** Names a call among all chats. A reply that is regenerated may use a call's id again. */
export function keyOf(message: UIMessage, call: Call): string {
  return `${message.id} ${call.toolCallId}`;
}

export function withCall(messages: UIMessage[], key: string, call: Call): UIMessage[] {
  return mapCalls(messages, (other, otherKey) => (otherKey === key ? call : other));
}

/** The server calls of the newest message that the user has approved, and that have no result yet. */
export function approvedCalls(messages: UIMessage[]): Call[] {
  return callsOf(messages.at(-1)).filter(
    (call) => call.state === "approval-responded" && call.approval.approved,
  );
}

export function isSummary(part: Part): boolean {
  return part.type === "data-pilot-summary";
}

export function textOf(message: UIMessage): string {
  return message.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

export function filesOf(message: UIMessage): FileUIPart[] {
  return message.parts.filter((part) => part.type === "file");
}

/** Whether a file's bytes stayed on the endpoint, which gives them when asked. */
export function isStoredFile(url: string): boolean {
  return url.startsWith("pilot-file:");
}

export function waitsForPage(call: Call): boolean {
  return (
    call.state === "approval-requested" ||
    (call.state === "input-available" && !call.providerExecuted)
  );
}

/** Messages that do not change keep their identity, which is what spares them a render. */
export function mapCalls(
  messages: UIMessage[],
  change: (call: Call, key: string) => Call | undefined,
): UIMessage[] {
  return messages.map((message) => {
    const parts = message.parts.map((part) =>
      isToolUIPart(part) ? change(part, keyOf(message, part)) : part,
    );
    if (parts.every((part, at) => part === message.parts[at])) return message;
    return { ...message, parts: parts.filter((part) => part !== undefined) };
  });
}
