// A long chat gets one more long reply. `?chat=` picks who draws it.
import { Pilot, PilotChatView, usePilotAction, usePilotChat } from "@agentickit-pai/react";
import { useChat } from "@ai-sdk/react";
import type { UIMessage } from "ai";
import { memo } from "react";
import { createRoot } from "react-dom/client";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { z } from "zod";

const query = new URLSearchParams(location.search);
const EARLIER_MESSAGES = Number(query.get("messages"));
const HOOK_USERS = 50;
const SECTIONS = 40;
const TOKEN_MS = 4;
const SECTION = `## Day trip

Take the **early train** from the central station, and keep the [timetable](/times) at hand.
The walk from the last stop takes about twenty minutes, most of it along the river.

- Bring water and a light coat
- Book \`two\` seats on the left side

`;

const renders = { hookUsers: 0, earlierMessages: 0, frames: 0 };
let send: () => Promise<void>;

// Drawing a message reads its text, which shows a render without touching either chat's code.
const earlier = Array.from({ length: EARLIER_MESSAGES }, (_, at): UIMessage => {
  const part = {
    type: "text" as const,
    get text() {
      renders.earlierMessages++;
      return SECTION;
    },
  };
  return { id: `${at}`, role: at % 2 ? "assistant" : "user", parts: [part] };
});

window.fetch = async () => {
  // Writing the request has just read every message.
  Object.assign(renders, { hookUsers: 0, earlierMessages: 0, frames: 0 });
  const tokens = `${SECTION.repeat(SECTIONS)}The end.`.split(/(?<= )/);
  const chunks = [
    { type: "text-start", id: "t" },
    ...tokens.map((delta) => ({ type: "text-delta", id: "t", delta })),
    { type: "text-end", id: "t" },
    { type: "finish" },
  ];
  const frames = new ReadableStream<string>({
    start(controller) {
      for (const [at, chunk] of chunks.entries()) {
        setTimeout(() => controller.enqueue(`data: ${JSON.stringify(chunk)}\n\n`), at * TOKEN_MS);
      }
      setTimeout(() => controller.close(), chunks.length * TOKEN_MS);
    },
  });
  return new Response(frames.pipeThrough(new TextEncoderStream()));
};

function HookUser({ name }: { name: string }) {
  renders.hookUsers++;
  usePilotAction({ name, description: name, parameters: z.object({}), handler() {} });
  return null;
}

function Sender() {
  const { sendMessage } = usePilotChat();
  send = () => sendMessage("Go");
  return null;
}

function Ours() {
  const names = Array.from({ length: HOOK_USERS }, (_, at) => `action_${at}`);
  return (
    <Pilot initialMessages={earlier}>
      {names.map((name) => (
        <HookUser key={name} name={name} />
      ))}
      <Sender />
      <PilotChatView />
    </Pilot>
  );
}

const PeerMessage = memo(function PeerMessage({ message }: { message: UIMessage }) {
  const text = message.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  return <ReactMarkdown remarkPlugins={[remarkGfm]}>{text}</ReactMarkdown>;
});

/** The AI SDK's own hook, with memoised messages and the same 40 ms between frames as ours. */
function Peer() {
  const { messages, sendMessage } = useChat({ messages: earlier, throttle: 40 });
  send = () => sendMessage({ text: "Go" });
  return messages.map((message) => <PeerMessage key={message.id} message={message} />);
}

const everything = { childList: true, characterData: true, subtree: true };
new MutationObserver(() => renders.frames++).observe(document.body, everything);

/** Resolves once the chat's messages have been painted. */
async function show() {
  createRoot(document.getElementById("root") as HTMLElement).render(
    query.get("chat") === "ours" ? <Ours /> : <Peer />,
  );
  while (!document.querySelector("strong")) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

Object.assign(window, { renders, show, send: () => send() });
