// Markdown would misread parts of what models write: `*`, `_`, `|` and a line of `=` in a formula,
// `|` in a table's code, the CJK text that follows a URL with no space, and the punctuation of
// arithmetic, names and paths. `protect` marks these with Unicode's noncharacters before parsing,
// and `restore` takes the marks out of the result.
import { dunderAt, Stars } from "./emphasis.js";
import { sections } from "./fences.js";
import { findFormula, TEX } from "./find-formula.js";

const INLINE = "\ufdd0";
const DISPLAY = "\ufdd1";
const END = "\ufdd2";
const URL_END = " \ufdd3";
/** Where one of these is only text, the noncharacter at its place in `STAND_INS` takes over. */
const PUNCTUATION = "|*_\\[";
const STAND_INS = "\ufdd4\ufdd5\ufdd6\ufdd7\ufdd8";
const MARKS = /[\ufdd0-\ufdd8]/g;
/** A formula's ASCII is moved to this private-use range, where it means nothing to the parser. */
const SHIFT = 0xe000;

/** Splits a protected text into text and formulas, in turn. */
export const FORMULA = /([\ufdd0\ufdd1][^\ufdd2]*\ufdd2)/;

const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
const CJK_PUNCTUATION = String.raw`\u3001-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65“”‘…—،؛؟`;
/** CJK letters end a host or a Latin word. Elsewhere they can be a path, as on Wikipedia. */
const BARE_URL = String.raw`(?:https?://|www\.)[\w.:@-]+(?:[/?#](?:[^\s<>|\x60${CJK}${CJK_PUNCTUATION}]|(?<![a-z])[${CJK}])*)?`;
/** It has delimiters of its own, and is passed over. */
const LINK_TARGET = String.raw`(?:\]\(|\]: |<)(?:https?://|www\.)[^\s)>]*`;
/** A backslash in `C:\app\.env` or `\\host\share` escapes nothing. `C:\\app` was written for Markdown. */
const WINDOWS_PATH = String.raw`(?:(?<![\w\\])[a-z]:\\(?!\\)|(?<![^\s("*])\\\\[\w.-]+\\(?!\\))(?:[\w.$~-]*\\)*`;
/** The start of `handlers[0](event)`, which is no link. */
const INDEXED_CALL = String.raw`(?<=\w)\[(?=[\w"']{1,40}\]\([\w, ]{0,80}\))`;
const TOKEN = new RegExp(
  String.raw`(?<ticks>\x60+)|(?<stars>\*+)|(?<underscores>(?<!\w)__)|(?<literal>${WINDOWS_PATH}|${INDEXED_CALL})|${LINK_TARGET}|(?<url>${BARE_URL})|\\begin\{[a-z]+\*?\}|\\.|\$+`,
  "giu",
);
const STARTS_CJK = new RegExp(`^[${CJK}${CJK_PUNCTUATION}]`, "u");

/** While `growing`, a formula is left out until it is whole. */
export function protect(text: string, growing: boolean): string {
  return sections(text.replace(MARKS, "\ufffd").replace(/\r\n?/g, "\n"))
    .flatMap(({ lines, isCode }, at, all) =>
      isCode || lines.length === 0
        ? lines
        : protectProse(lines.join("\n"), growing && at === all.length - 1),
    )
    .join("\n");
}

function protectProse(text: string, growing: boolean): string {
  let result = "";
  let done = 0;
  let line = { prefix: "", end: -1 };
  const runs = new Stars(text);

  function replace(start: number, end: number, replacement: string): void {
    result += text.slice(done, start) + replacement;
    TOKEN.lastIndex = done = end;
  }

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const {
      0: token,
      index: start,
      groups: { ticks, url, stars, underscores, literal } = {},
    } = match;
    const next = start + token.length;
    if (start > line.end) line = lineAt(text, start);
    if (ticks) {
      const closer = text.slice(next, line.end).search(`(?<!\`)${ticks}(?!\`)`);
      if (closer < 0 && growing && line.end === text.length) break;
      if (closer < 0) continue;
      const code = text.slice(start, next + closer + ticks.length);
      const inRow = line.prefix.includes("|");
      replace(start, start + code.length, inRow ? code.replace(/(?<!\\)\|/g, asText) : code);
    } else if (stars) {
      if (runs.isText(start, stars.length)) replace(start, next, asText(stars));
    } else if (underscores || literal) {
      const end = literal ? next : start + dunderAt(text, start, growing);
      if (end > start) replace(start, end, asText(text.slice(start, end)));
    } else if (url) {
      // Stars at its end are not part of it, and may close emphasis.
      const closer = /(?<!\*)(\*+)[^\w*]*$/.exec(url);
      if (closer?.[1]) runs.isText(start + closer.index, closer[1].length);
      if (STARTS_CJK.test(text.slice(next, next + 2))) replace(next, next, URL_END);
    } else {
      const formula = findFormula(text, start, token, growing);
      if (!formula) continue;
      const { end, tex, display, unfinished } = formula;
      let source = text.slice(start, end);
      if (line.prefix.includes(">")) source = source.replace(/\n[ \t>]*/g, "\n");
      // An empty formula draws nothing, and starts the download while the real one arrives.
      if (unfinished) replace(start, end, TEX.test(tex) ? INLINE + END : "");
      else replace(start, end, (display ? DISPLAY : INLINE) + shift(source) + END);
    }
  }
  return result + text.slice(done);
}

/** The line that holds a position: the marks that it starts with, and where it ends. */
function lineAt(text: string, at: number): { prefix: string; end: number } {
  const end = text.indexOf("\n", at);
  const start = text.lastIndexOf("\n", at) + 1;
  const [prefix = ""] = /^[ \t>]*\|?/.exec(text.slice(start, at)) ?? [];
  return { prefix, end: end < 0 ? text.length : end };
}

function asText(source: string): string {
  return source.replace(/[|*_\\[]/g, (it) => STAND_INS.charAt(PUNCTUATION.indexOf(it)));
}

function shift(source: string): string {
  return source.replace(/\p{ASCII}/gu, (it) => String.fromCharCode(it.charCodeAt(0) + SHIFT));
}

export function readFormula(marked: string): { source: string; display: boolean } {
  const source = marked
    .slice(1, -1)
    .replace(/[\ue000-\ue07f]/g, (it) => String.fromCharCode(it.charCodeAt(0) - SHIFT));
  return { source, display: marked.startsWith(DISPLAY) };
}

/** The text as the model wrote it. */
export function restore(text: string): string {
  return text
    .split(FORMULA)
    .map((part, at) => (at % 2 ? readFormula(part).source : part))
    .join("")
    .replace(/[\ufdd4-\ufdd8]/g, (it) => PUNCTUATION.charAt(STAND_INS.indexOf(it)))
    .replace(/ ?\ufdd3/g, "");
}
