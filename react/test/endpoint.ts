import { isToolUIPart, type UIMessage, type UIMessageChunk } from "ai";
import { vi } from "vitest";

export interface Body {
  id: string;
  trigger: string;
  model?: string;
  messages: UIMessage[];
  tools: Record<string, { description: string; inputSchema: object; mutating: boolean }>;
  context: Record<string, { description: string; value: unknown }>;
  instructions: string[];
}

/** A piece of a reply. The stream waits at a promise, and breaks at an error. */
type Piece = UIMessageChunk | UIMessageChunk[] | Promise<unknown> | Error;
export type Reply = Piece[] | Response | Error;

let ids = 0;

export function say(text: string): UIMessageChunk[] {
  const id = `text-${++ids}`;
  return [
    { type: "text-start", id },
    { type: "text-delta", id, delta: text },
    { type: "text-end", id },
  ];
}

export function call(toolName: string, input: unknown = {}): UIMessageChunk[] {
  const about = { toolCallId: `call-${++ids}`, toolName, dynamic: true };
  return [
    { type: "tool-input-start", ...about },
    { type: "tool-input-available", ...about, input },
  ];
}

export function serverCall(toolCallId: string, toolName: string, input: unknown): UIMessageChunk {
  return { type: "tool-input-available", toolCallId, toolName, input, providerExecuted: true };
}

export function approval(toolCallId: string, toolName: string, input: unknown): UIMessageChunk[] {
  return [
    serverCall(toolCallId, toolName, input),
    { type: "tool-approval-request", toolCallId, approvalId: `signed-${toolCallId}` },
  ];
}

export function envelope(status: number, error: object): Response {
  return Response.json({ error, request_id: "r1" }, { status });
}

/** A promise that a test opens when it is ready. */
export function gate<T = void>() {
  let open!: (value: T) => void;
  const promise = new Promise<T>((resolve) => {
    open = resolve;
  });
  return Object.assign(promise, { open });
}

/** Stands in for the endpoint at `fetch`. Once its replies run out, it says "Done." */
export function serve(...replies: Reply[]) {
  const bodies: Body[] = [];
  const requests: (RequestInit & { url: string })[] = [];
  vi.stubGlobal("fetch", async (url: string, init: RequestInit) => {
    const body = JSON.parse(init.body as string);
    // This endpoint does not tell its users apart.
    if (body.op === "owner") return new Response(null, { status: 204 });
    bodies.push(body);
    requests.push({ url, ...init });
    const reply = replies.shift() ?? [say("Done.")];
    if (reply instanceof Error) throw reply;
    return reply instanceof Response ? reply : new Response(stream(reply, init.signal));
  });
  const calls = () =>
    (bodies.at(-1)?.messages ?? []).flatMap(({ parts }) => parts.filter(isToolUIPart));
  return {
    bodies,
    requests,
    /** The calls in the newest request, and what the model learns from each. */
    calls,
    results: () => calls().map((part) => part.errorText ?? part.output),
  };
}

export function stream(pieces: Piece[], signal: AbortSignal | null | undefined): ReadableStream {
  const frames = [{ type: "start" }, { type: "start-step" }, ...pieces.flat()];
  frames.push({ type: "finish-step" }, { type: "finish" });
  return new ReadableStream({
    start: (controller) => signal?.addEventListener("abort", () => controller.error(signal.reason)),
    async pull(controller) {
      while (frames[0] instanceof Promise) await frames.shift();
      const frame = frames.shift();
      if (frame instanceof Error) controller.error(frame);
      else if (frame) controller.enqueue(Buffer.from(`data: ${JSON.stringify(frame)}\n\n`));
      else controller.close();
    },
  });
}

/** Long enough for anything that was going to happen by itself. */
export function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 80));
}
