import {
  AbstractChat,
  type ChatState,
  type ChatTransport,
  DefaultChatTransport,
  type UIMessage,
  type UIMessageChunk,
} from "ai";
import type { Part } from "./history.js";
import { ConnectionError } from "./request-error.js";

const CUT_OFF = "The connection was lost before the reply was complete.";

export interface Reader {
  /** The chat so far. The reply continues its last message, if that is the assistant's. */
  messages: UIMessage[];
  signal: AbortSignal;
  /** Called as the assistant's message grows, whether it is new or continued. */
  onMessage(message: UIMessage): void;
  onChunk(chunk: UIMessageChunk): void;
}

class Engine extends AbstractChat<UIMessage> {}

/**
 * Reads a reply's stream to its end, or throws an error that is fit to show.
 * Each reply has an engine of its own, so one that was stopped cannot disturb the next.
 */
export async function readReply(response: Response, reader: Reader): Promise<void> {
  let finished = false;
  let details: unknown;
  const engine = new Engine({
    state: engineState(reader),
    transport: chunksOf(response, (chunk) => {
      finished ||= chunk.type === "finish";
      if (chunk.type === "data-pilot-error") details = chunk.data;
      if (!reader.signal.aborted) reader.onChunk(chunk);
    }),
  });
  reader.signal.throwIfAborted();
  reader.signal.addEventListener("abort", engine.stop);
  await engine.sendMessage();
  reader.signal.removeEventListener("abort", engine.stop);
  reader.signal.throwIfAborted();

  const cause = engine.error;
  if (cause instanceof TypeError) throw new ConnectionError(CUT_OFF, { cause });
  if (cause?.name.startsWith("AI_")) throw new Error("The reply could not be read.", { cause });
  if (cause) throw Object.assign(cause, { details });
  if (!finished) throw new ConnectionError(CUT_OFF);
}

/** The AI SDK parses the stream. The request has been made, so its own sends nothing. */
function chunksOf(
  response: Response,
  onChunk: (chunk: UIMessageChunk) => void,
): ChatTransport<UIMessage> {
  const parser = new DefaultChatTransport({
    fetch: async () => response,
    prepareSendMessagesRequest: () => ({ body: {} }),
  });
  const watch = new TransformStream<UIMessageChunk, UIMessageChunk>({
    transform(chunk, controller) {
      onChunk(chunk);
      controller.enqueue(chunk);
    },
  });
  return {
    sendMessages: async (options) => (await parser.sendMessages(options)).pipeThrough(watch),
    reconnectToStream: async () => null,
  };
}

function engineState({ messages, signal, onMessage }: Reader): ChatState<UIMessage> {
  // The engine changes its message in place, so what it is given and what it gives are both copied.
  function write(at: number, message: UIMessage): void {
    const before = state.messages[at]?.parts ?? [];
    const parts = withoutDiscarded(message.parts).map(
      (part, index) => unchanged(before[index], part) ?? { ...part },
    );
    const copy = { ...message, parts };
    state.messages[at] = copy;
    if (!signal.aborted) onMessage(copy);
  }
  const state: ChatState<UIMessage> = {
    status: "ready",
    error: undefined,
    messages: messages.slice(-1),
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

/** Empties the text that the endpoint has taken back. Its parts stay, as they do in a stored chat. */
function withoutDiscarded(parts: Part[]): Part[] {
  let isDiscarded = false;
  return [...parts]
    .reverse()
    .map((part) => {
      if (part.type === "data-pilot-discarded") isDiscarded = true;
      if (part.type === "step-start") isDiscarded = false;
      const isText = part.type === "text" || part.type === "reasoning";
      return isDiscarded && isText ? { ...part, text: "", providerMetadata: undefined } : part;
    })
    .reverse();
}

/** The earlier copy of a part, if it still holds. Only new copies render again. */
function unchanged(before: Part | undefined, after: Part): Part | undefined {
  const keys = Object.keys({ ...before, ...after }) as (keyof Part)[];
  return keys.every((key) => before?.[key] === after[key]) ? before : undefined;
}
