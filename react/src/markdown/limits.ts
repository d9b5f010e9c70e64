import { DEFINITION } from "./blocks.js";
import { sections } from "./fences.js";

// What is past one of these limits is shown as plain text. docs/reference/react.md lists them.

const MAX_REPLY = 100_000;
const MAX_LINES = 3_000;
export const MAX_FORMULA = 5_000;
const MAX_HIGHLIGHTED = 20_000;
const MAX_HIGHLIGHTED_LINE = 1_000;
const MAX_MARKS = 1_000;
export const MAX_CELLS = 10_000;
const MAX_DEFINITION = 2_000;

/** A line that is indented by more than 100 characters, or opens more than 5 lists. */
const TOO_DEEP = /^(?:[ \t>]{101}|(?:[ \t>]*(?:[-*+]|\d+[.)])[ \t]){6})/;
const LIST_ITEM = /^[\s>]*(?:[-*+]|1[.)]) +\S/;
const NUMBERED = /^[\s>]*\d+[.)] +\S/;
const DELIMITER_ROW = /^(?=.*-)(?=.*\|)[\s>|:-]+$/;

/** How much of a reply is read as Markdown. */
export function parsedLength(reply: string): number {
  return reply.slice(0, MAX_REPLY).split("\n", MAX_LINES).join("\n").length;
}

/** How much of some code is highlighted. */
export function highlightedLength(code: string): number {
  let length = 0;
  let unbroken = 0;
  for (const line of code.split("\n")) {
    // The grammars for C and its relatives take quadratic time over words with no punctuation.
    unbroken = /[^\w\s.]/.test(line) ? 0 : unbroken + line.length + 1;
    if (Math.max(line.length, unbroken) > MAX_HIGHLIGHTED_LINE) break;
    if (length + line.length > MAX_HIGHLIGHTED) break;
    length += line.length + 1;
  }
  return Math.min(length, code.length);
}

/** Whether a block has one of the shapes that take the parser quadratic time or all its stack. */
export function isTooComplex(block: string): boolean {
  return sections(block).some(({ lines, isCode }) => {
    if (isCode) return TOO_DEEP.test(lines[0] ?? "");
    let marks = 0;
    let cells = 0;
    let columns = 0;
    let inList = false;
    return lines.some((line) => {
      const isBlank = line.trim() === "";
      if (isBlank) columns = cells = 0;
      else if (!columns && DELIMITER_ROW.test(line)) columns = count(line, /-+/g);
      // Only in a list does a number other than 1 end the paragraph above it.
      const isItem = LIST_ITEM.test(line) || (NUMBERED.test(line) && (inList || marks === 0));
      if (isItem || isBlank) inList = isItem;
      if (isBlank || isItem || columns) marks = 0;
      marks += count(line, /\*+|_+|~+|[[\]]/g);
      cells += columns;
      return (
        marks > MAX_MARKS ||
        cells > MAX_CELLS ||
        TOO_DEEP.test(line) ||
        (line.length > MAX_DEFINITION && DEFINITION.test(line))
      );
    });
  });
}

function count(line: string, pattern: RegExp): number {
  return line.match(pattern)?.length ?? 0;
}
