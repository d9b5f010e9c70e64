// `sessionStorage` is small, so what is kept there gives up its largest pieces until the rest fits.
import type { UIMessage } from "ai";
import type { Part } from "./outcomes.js";

/** The URL of a file that has only its name left. The endpoint tells the model that it is missing. */
export const LOST_FILE = "pilot-lost:";

/** The most characters that one piece may have, at each try. */
const PIECE_LIMITS = [Infinity, 1_000_000, 250_000, 50_000, 5000, 200];

/** The last try has little but text, so only the browser limits it. `write` tells whether it could. */
export function writeWhatFits(
  mostCharacters: number,
  within: (pieceLimit: number) => unknown,
  write: (text: string) => boolean,
): void {
  for (const limit of PIECE_LIMITS) {
    const text = JSON.stringify(within(limit));
    const isLast = limit === PIECE_LIMITS.at(-1);
    if ((text.length <= mostCharacters || isLast) && write(text)) return;
  }
}

export function withFilesWithin(limit: number, message: UIMessage): UIMessage {
  return { ...message, parts: message.parts.map((part) => partWithin(limit, part)) };
}

export function partWithin<Kind extends Part>(limit: number, part: Kind): Kind {
  if (part.type === "file" && part.url.length > limit) return { ...part, url: LOST_FILE };
  // A server tool's files come in this part.
  if (part.type === "data-pilot-enclosure" && Array.isArray(part.data))
    return { ...part, data: part.data.map((inner) => partWithin(limit, inner)) };
  return part;
}
