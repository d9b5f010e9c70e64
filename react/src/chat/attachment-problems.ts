import type { FileUIPart, UIMessage } from "ai";
import { LOST_FILE } from "../core/fitting.js";
import { filesOf } from "../core/history.js";
import { isRecord } from "../core/json.js";
import type { fileProblemLabels } from "../labels/file-problems.js";
import { usePicked, usePilot } from "../provider/context.js";
import { fill } from "../provider/fill.js";
import { useLabels } from "./labels.js";

type Label = keyof typeof fileProblemLabels;

/** Why the model got nothing of a file. */
const REASONS = new Map<string, Label>([
  ["not-for-model", "attachmentNotForModel"],
  ["refused", "attachmentRefused"],
  ["no-room", "attachmentNoRoom"],
  ["no-converter", "attachmentNoConverter"],
  ["too-large", "attachmentTooLargeToRead"],
  ["timed-out", "attachmentTimedOut"],
  ["damaged", "attachmentDamaged"],
  ["password", "attachmentPassword"],
  ["empty", "attachmentEmpty"],
  ["scanned", "attachmentScanned"],
  ["linked", "attachmentLinked"],
]);

/** What it lacks of a file that it got. */
const GAPS = new Map<string, Label>([
  ["cut", "attachmentCut"],
  ["pictures", "attachmentPictures"],
  ["symbols", "attachmentSymbols"],
  ["formulas", "attachmentFormulas"],
  ["formats", "attachmentFormats"],
  ["plain-text", "attachmentPlainText"],
  ["pdf-text", "attachmentPdfText"],
  ["pdf-refused", "attachmentPdfText"],
  ["encoding", "attachmentEncoding"],
]);

/** By a message's id, the codes for each of its files' indexes. */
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

/** Why the model does not get all of a file, which is mostly the endpoint's latest word on it. */
export function useProblem(file: FileUIPart, message: UIMessage | undefined): Problem | undefined {
  const labels = useLabels();
  const codes = usePicked(
    usePilot().chat.snapshot,
    ({ messages }) =>
      message && codesIn(messages).get(message.id)?.[filesOf(message).indexOf(file)],
  );
  if (file.url === LOST_FILE) return { isLeftOut: true, text: labels.attachmentLost };
  if (!codes) return undefined;
  const gaps = `${codes}`.split(" ").flatMap((each) => {
    const [code = "", encoding = ""] = each.split(":");
    const label = GAPS.get(code);
    return label ? [fill(labels[label], { encoding })] : [];
  });
  if (gaps.length) return { isLeftOut: false, text: gaps.join(" ") };
  const reason = labels[REASONS.get(`${codes}`) ?? "attachmentUnsupported"];
  return { isLeftOut: true, text: fill(labels.attachmentLeftOut, { reason }) };
}
