import { isToolUIPart, type UIMessage } from "ai";

/** The message from the step of its last call on, which is where answers are. */
export function fromLastCalls(message: UIMessage): UIMessage {
  const lastCall = message.parts.findLastIndex(isToolUIPart);
  const step = message.parts.findLastIndex(
    ({ type }, at) => at < lastCall && type === "step-start",
  );
  return { ...message, parts: message.parts.slice(Math.max(step, 0)) };
}
