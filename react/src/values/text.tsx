import type { ReactNode } from "react";

/** Control characters, and those that are invisible or reorder their neighbours. */
const UNSEEN = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
/** Line ends, emoji, and the joiners and selectors that scripts other than Latin are spelt with. */
const ORDINARY =
  /\r?\n|\t|\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}|[\d#*]\ufe0f\u20e3|\p{Extended_Pictographic}[\ufe0e\ufe0f]\u200d?|(?![\p{Script=Latin}\p{Default_Ignorable_Code_Point}])[\p{L}\p{M}\p{So}\p{Emoji_Modifier}][\u200c\u200d]/u;

/**
 * Text with each unseen character spelt out, so that it cannot pass for other text. Beside text that
 * only looks the same, so is each character that tells the two apart.
 */
export function Text({ text, beside }: { text: string; beside?: unknown }): ReactNode {
  const isLookalike = typeof beside === "string" && looks(beside) === looks(text);
  const others = new Set(isLookalike ? beside : "");
  const isUnseen = (piece: string): boolean =>
    isLookalike
      ? !others.has(piece) && /[^ -~]/.test(piece)
      : [...piece].length === 1 && UNSEEN.test(piece) && !ORDINARY.test(piece);
  if (!isLookalike && !UNSEEN.test(text)) return <bdi>{text}</bdi>;

  const pieces = isLookalike ? [...text] : (text.match(PIECES) ?? []);
  const parts: ReactNode[] = [""];
  for (const piece of pieces) {
    if (isUnseen(piece)) parts.push(<Marker key={parts.length}>{codeOf(piece)}</Marker>, "");
    else parts[parts.length - 1] += piece;
  }
  return <bdi>{parts}</bdi>;
}

const PIECES = new RegExp(`${ORDINARY.source}|.`, "gsu");

/** Our own words, set apart from the value's. */
export function Marker({ children }: { children: ReactNode }): ReactNode {
  return <span className="pilot-marker">{children}</span>;
}

function looks(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\s/g, " ")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "");
}

function codeOf(character: string): string {
  return `[U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
}
