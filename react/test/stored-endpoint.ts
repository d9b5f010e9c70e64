import type { UIMessage } from "ai";
import { vi } from "vitest";
import { type Reply, say, stream } from "./endpoint.js";

type Op =
  | "turn"
  | "owner"
  | "ask"
  | "claim"
  | "results"
  | "get"
  | "list"
  | "follow"
  | "stop"
  | "branch"
  | "rename"
  | "delete"
  | "rate"
  | "file";

export interface Posted {
  op?: Op;
  id: string;
  owner?: string;
  trigger?: string;
  messageId?: string;
  cursor?: string;
  token?: string;
  toolCallId?: string;
  answered?: boolean;
  undelivered?: number;
  known?: string;
  messages: UIMessage[];
}

const CODES: Record<number, string> = { 404: "not_found", 409: "conflict" };

/** A stream, a response, a status, or JSON. */
type Answer = Reply | number | object;

/**
 * Stands in for an endpoint with chats. Each op has its answers in order, and a promise holds one
 * back. When they run out a turn says "Done.", a chat cannot be fetched, and all else succeeds.
 */
export function serveChats(script: Partial<Record<Op, (Answer | Promise<Answer>)[]>> = {}) {
  const bodies: Posted[] = [];
  const otherwise: Partial<Record<Op, Answer>> = { get: 500, list: { chats: [] } };
  const endpoint = {
    owner: "ada",
    bodies,
    posted: (op: Op) => bodies.filter((body) => (body.op ?? "turn") === op),
  };
  vi.stubGlobal("fetch", async (_: string, init: RequestInit) => {
    const body: Posted = JSON.parse(init.body as string);
    const { owner } = endpoint;
    const op = body.op ?? "turn";
    if (op !== "owner") bodies.push(body);
    const answer =
      body.owner && body.owner !== owner
        ? 409
        : await (script[op]?.shift() ?? otherwise[op] ?? (body.op ? 204 : [say("Done.")]));
    init.signal?.throwIfAborted();
    if (answer instanceof Error) throw answer;
    if (answer instanceof Response) return answer;
    const headers = { "x-pilot-owner": owner };
    if (answer === 204) return new Response(null, { status: answer, headers });
    if (typeof answer === "number") {
      const error = { message: "Refused.", code: CODES[answer] };
      return Response.json({ error }, { status: answer, headers });
    }
    if (Array.isArray(answer)) return new Response(stream(answer, init.signal), { headers });
    return Response.json(answer, { headers });
  });
  return endpoint;
}

export function asked(id: string, text: string, ...files: UIMessage["parts"]): UIMessage {
  return { id, role: "user", parts: [...files, { type: "text", text }] };
}

export function replied(id: string, ...parts: (string | object)[]): UIMessage {
  const all = parts.map((part) => (typeof part === "string" ? { type: "text", text: part } : part));
  return { id, role: "assistant", parts: [{ type: "step-start" }, ...all] } as UIMessage;
}

export function stored(...messages: UIMessage[]) {
  return { messages, running: false };
}

export function summary(id: string, title = id) {
  return { id, title, updatedAt: "2026-01-02T03:04:05Z" };
}

export const waiting = {
  type: "dynamic-tool",
  toolName: "act",
  toolCallId: "b",
  input: {},
  state: "input-available",
};

export const toApprove = {
  type: "tool-refund",
  toolCallId: "s",
  state: "approval-requested",
  input: {},
  providerExecuted: true,
  approval: { id: "yes?" },
};
