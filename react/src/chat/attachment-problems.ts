import type { FileUIPart, UIMessage } from "ai";
import { filesOf } from "../core/history.js";
import { isRecord } from "../core/json.js";
import type { chatLabels } from "../labels/chat.js";
import { usePicked, usePilot } from "../provider/context.js";
import { fill } from "../provider/fill.js";
import { useLabels } from "./labels.js";

const REASONS = new Map<unknown, keyof typeof chatLabels>([
  ["not-for-model", "attachmentNotForModel"],
  ["refused", "attachmentRefused"],
  ["no-converter", "attachmentNoConverter"],
  ["too-large", "attachmentTooLargeToRead"],
  ["timed-out", "attachmentTimedOut"],
  ["damaged", "attachmentDamaged"],
  ["password", "attachmentPassword"],
  ["empty", "attachmentEmpty"],
  ["linked", "attachmentLinked"],
]);

/** By a message's id, the code for each of its files' indexes. */
type Codes = Map<string, Record<string, unknown>>;

// Every chip asks at every frame.
const known = new WeakMap<UIMessage[], Codes>();

function codesIn(messages: UIMessage[]): Codes {
  let codes = known.get(messages);
  if (codes) return codes;
  codes = new Map();
  for (const { parts } of messages) {
    for (const part of parts) {
      if (part.type !== "data-pilot-files" || !isRecord(part.data)) continue;
      for (const [id, files] of Object.entries(part.data)) {
        if (isRecord(files)) codes.set(id, { ...codes.get(id), ...files });
      }
    }
  }
  known.set(messages, codes);
  return codes;
}

export interface Problem {
  isLeftOut: boolean;
  text: string;
}

/** The endpoint's latest word on a file that the model did not get whole. */
export function useProblem(file: FileUIPart, message: UIMessage | undefined): Problem | undefined {
  const labels = useLabels();
  const code = usePicked(
    usePilot().chat.snapshot,
    ({ messages }) =>
      message && codesIn(messages).get(message.id)?.[filesOf(message).indexOf(file)],
  );
  if (!code) return undefined;
  if (code === "cut") return { isLeftOut: false, text: labels.attachmentCut };
  const reason = labels[REASONS.get(code) ?? "attachmentUnsupported"];
  return { isLeftOut: true, text: fill(labels.attachmentLeftOut, { reason }) };
}
