import type { TextUIPart } from "ai";
import { ownMember } from "../core/json.js";
import { chatLabels } from "../labels/chat.js";
import type { PilotLabels } from "../labels/index.js";
import { useLabelsWith } from "../provider/labels.js";

export type Labels = typeof chatLabels & PilotLabels;

export function useLabels(): Labels {
  return useLabelsWith(chatLabels);
}

/** A reply's text, or the app's words for it if it is one of the endpoint's notices. */
export function wordsOf(part: TextUIPart, { notices }: Labels): string {
  return (ownMember(notices, `${part.providerMetadata?.pilot?.notice}`) as string) ?? part.text;
}
