import {
  AbstractChat,
  type ChatState,
  type ChatTransport,
  DefaultChatTransport,
  type UIMessage,
  type UIMessageChunk,
} from "ai";
import type { Part } from "./history.js";
import { readRequestError } from "./request-error.js";

const CUT_OFF = "The connection was lost before the reply was complete.";

export interface ChatRequest {
  url: string;
  headers: Headers;
  /** The fields of the body that describe the page and the model. */
  fields: object;
  messages: UIMessage[];
  signal: AbortSignal;
  /** Called as the assistant's message grows, whether it is new or continued. */
  onMessage(message: UIMessage): void;
  onChunk(chunk: UIMessageChunk): void;
}

class Engine extends AbstractChat<UIMessage> {}

/**
 * Posts once and streams the reply, or throws an error that is fit to show.
 * Each request has an engine of its own, so one that was stopped cannot disturb the next.
 */
export async function streamReply(request: ChatRequest): Promise<void> {
  const seen = new Set<UIMessageChunk["type"]>();
  const engine = new Engine({
    state: engineState(request),
    transport: transport(request, (chunk) => {
      seen.add(chunk.type);
      request.onChunk(chunk);
    }),
  });
  request.signal.throwIfAborted();
  request.signal.addEventListener("abort", engine.stop);
  await engine.sendMessage();
  request.signal.removeEventListener("abort", engine.stop);

  const cause = engine.error;
  if (cause instanceof TypeError) throw new Error(CUT_OFF, { cause });
  if (cause?.name.startsWith("AI_")) throw new Error("The reply could not be read.", { cause });
  if (cause) throw cause;
  if (!seen.has("finish")) throw new Error(CUT_OFF);
}

function transport(
  { url, headers, fields }: ChatRequest,
  onChunk: (chunk: UIMessageChunk) => void,
): ChatTransport<UIMessage> {
  const http = new DefaultChatTransport({
    api: url,
    headers: Object.fromEntries(headers),
    fetch: post,
    prepareSendMessagesRequest: ({ messages, trigger }) => ({
      // The first message names the chat, so a saved chat keeps its id.
      body: { id: messages[0]?.id, trigger, ...fields, messages },
    }),
  });
  const watch = new TransformStream<UIMessageChunk, UIMessageChunk>({
    transform(chunk, controller) {
      onChunk(chunk);
      controller.enqueue(chunk);
    },
  });
  return {
    sendMessages: async (options) => (await http.sendMessages(options)).pipeThrough(watch),
    reconnectToStream: async () => null,
  };
}

async function post(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error("The assistant could not be reached. Check your connection.", { cause });
  });
  if (!response.ok) throw await readRequestError(response);
  if (response.headers.get("content-type")?.includes("text/html")) {
    throw new Error("apiUrl answered with a web page. It may be wrong, or you may be signed out.");
  }
  return response;
}

function engineState({ messages, signal, onMessage }: ChatRequest): ChatState<UIMessage> {
  // The engine changes its message in place, so what it is given and what it gives are both copied.
  function write(at: number, message: UIMessage): void {
    const before = state.messages[at]?.parts ?? [];
    const parts = message.parts.map((part, index) => unchanged(before[index], part) ?? { ...part });
    const copy = { ...message, parts };
    state.messages[at] = copy;
    if (!signal.aborted) onMessage(copy);
  }
  const state: ChatState<UIMessage> = {
    status: "ready",
    error: undefined,
    messages: [...messages],
    pushMessage: (message) => write(state.messages.length, message),
    replaceMessage: write,
    popMessage: () => void state.messages.pop(),
    snapshot(thing) {
      const message = thing as UIMessage;
      return { ...thing, parts: message.parts.map((part) => ({ ...part })) };
    },
  };
  return state;
}

/** The earlier copy of a part, if it still holds. Only new copies render again. */
function unchanged(before: Part | undefined, after: Part): Part | undefined {
  const keys = Object.keys({ ...before, ...after }) as (keyof Part)[];
  return keys.every((key) => before?.[key] === after[key]) ? before : undefined;
}
