// The AI SDK's own chat engine, with no browser. It takes one command a line, and answers with the whole chat.
import { createInterface } from "node:readline";

const MOST_POSTS = 80;
const SETTLED = new Set(["output-available", "output-error", "approval-responded"]);
const chats = new Map();

class State {
  status = "ready";
  constructor(messages) {
    this.messages = messages;
  }
  snapshot = (value) => structuredClone(value);
  pushMessage = (message) => this.replaceMessage(this.messages.length, message);
  popMessage = () => {
    this.messages = this.messages.slice(0, -1);
  };
  replaceMessage = (index, message) => {
    this.messages = this.messages.toSpliced(index, 1, structuredClone(message));
  };
}

// When pages built with agentickit's published hooks post again.
function newestPartIsSettled({ messages }) {
  const { role, parts } = messages.at(-1);
  return (
    role === "assistant" &&
    SETTLED.has(parts.filter(({ type }) => type !== "step-start").at(-1)?.state)
  );
}

async function open({ url, sdk, style, headers, messages }) {
  const ai = await import(`ai-${sdk}`);
  const page = {
    seen: { posts: [], ran: [], errors: [], data: [] },
    body: {},
    results: {},
    effects: {},
  };
  const shouldPost = (now) =>
    style === "agentickit"
      ? newestPartIsSettled(now)
      : ai.lastAssistantMessageIsCompleteWithToolCalls(now) ||
        ai.lastAssistantMessageIsCompleteWithApprovalResponses(now);

  page.chat = new (class extends ai.AbstractChat {})({
    state: new State(messages),
    transport: new ai.DefaultChatTransport({
      api: url,
      headers,
      prepareReconnectToStreamRequest: () => ({ api: `${url}?chat=${messages[0].id}` }),
      prepareSendMessagesRequest({ id, trigger, messages }) {
        const body = { ...(style === "agentickit" ? {} : { id, trigger }), messages, ...page.body };
        page.seen.posts.push(JSON.parse(JSON.stringify(body)));
        return { body };
      },
    }),
    sendAutomaticallyWhen: (now) => page.seen.posts.length < MOST_POSTS && shouldPost(now),
    onError: (error) => page.seen.errors.push(error.message),
    onData: (part) => page.seen.data.push(part),
    onToolCall({ toolCall: { toolCallId, toolName: tool, input } }) {
      page.seen.ran.push([tool, input]);
      if (page.effects[tool]) page.body.context = { ...page.body.context, ...page.effects[tool] };
      if (tool in page.results)
        page.chat.addToolOutput({ tool, toolCallId, output: page.results[tool] });
    },
  });
  return page;
}

const commands = {
  say: (chat, { text, files }) => chat.sendMessage({ text, files }),
  retry: (chat) => chat.sendMessage(),
  resume: (chat) => chat.resumeStream(),
  regenerate: (chat) => chat.regenerate(),
  answer: (chat, { answer }) => chat.addToolOutput(answer),
  decide: (chat, { decision }) => chat.addToolApprovalResponse(decision),
  edit(chat, { approval }) {
    const call = chat.lastMessage.parts.find((part) => part.approval?.id === approval.id);
    Object.assign(call, { state: "approval-responded", approval });
    return chat.sendMessage();
  },
};

async function comeToRest({ chat, seen }) {
  for (
    let posts = -1;
    posts !== seen.posts.length || ["submitted", "streaming"].includes(chat.status);
  ) {
    posts = seen.posts.length;
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, command, options, registered, ...rest } = JSON.parse(line);
  if (!chats.has(id)) chats.set(id, await open(options));
  const page = Object.assign(chats.get(id), registered);
  await commands[command](page.chat, rest);
  await comeToRest(page);
  console.log(
    JSON.stringify({ ...page.seen, messages: page.chat.messages, context: page.body.context }),
  );
}
