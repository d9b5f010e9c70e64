import type { UIMessageChunk } from "ai";
import { isRecord } from "./json.js";
import type { Undo } from "./offer.js";
import type { RefusedEdits } from "./prompt.js";
import type { Shown } from "./shown.js";

export interface ToolProgress {
  message: string;
  /** From 0 to 1, if the tool knows. */
  fraction?: number;
}

/** What the page knows about a call beyond its part. It is neither sent nor saved. */
export interface Note {
  progress?: ToolProgress;
  shown?: Shown;
  undo?: Undo;
  /** Once the user has asked to undo the call: whether that worked. */
  undone?: boolean | "pending";
  refused?: RefusedEdits;
  /** Whether the request with its approval was refused before the run, so that it has not started. */
  isUnsent?: boolean;
}

/** The call that a chunk tells something about, and what it tells. */
export function noteFrom(chunk: UIMessageChunk): [callId: string, note: Note] | undefined {
  if (chunk.type !== "data-pilot-progress" || !isRecord(chunk.data)) return undefined;
  const { toolCallId, message, fraction } = chunk.data;
  const progress = { message: String(message ?? "") };
  return [
    String(toolCallId),
    { progress: typeof fraction === "number" ? { ...progress, fraction } : progress },
  ];
}
