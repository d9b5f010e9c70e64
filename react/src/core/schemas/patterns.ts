/** An escape or a character class. */
const ESCAPE_OR_CLASS = /\\.|\[(?:\\.|[^\]\\])*\]/gs;

/** Whether its flags let it match more. A JSON Schema pattern has none. */
export function needsFlags({ source, flags }: RegExp): boolean {
  const bare = source.replace(ESCAPE_OR_CLASS, "");
  const hasCase = /\p{Cased}|\\[pPux\d]|[!-~]-[!-~]/u.test(
    source.replace(/\\[^pPux\d]|\d-\d/g, ""),
  );
  return (
    flags.includes("v") ||
    (flags.includes("i") && hasCase) ||
    (flags.includes("m") && /[$^]/.test(bare)) ||
    (flags.includes("s") && bare.includes("."))
  );
}

/** Whether a validator, which reads every pattern as Unicode, matches all that JavaScript does. */
export function isPortable({ source, unicode }: RegExp): boolean {
  const tokens: string[] = source.match(ESCAPE_OR_CLASS) ?? [];
  // In JavaScript, "é" ends a word.
  if (tokens.some((token) => /^\\b/i.test(token))) return false;
  if (unicode) return true;
  try {
    new RegExp(source, "u");
  } catch {
    return false;
  }
  // Without the u flag, \p is a letter and an emoji is two characters, which matters to a count.
  const wildcards = source.replace(ESCAPE_OR_CLASS, (token) =>
    /^\[\^|\\[DSW]/.test(token) ? "." : "x",
  );
  return !/\\p|\\u[{d-f]|[^\0-\ud7ff]/iu.test(source) && !/\.(?![*+])/.test(wildcards);
}
