// By CommonMark's rules, `2*3*4`, `*.py,*.js` and `__init__` hold emphasis. A model means them as written.

const LETTER = String.raw`\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}`;
/** Scripts that write no spaces, or join their prefixes, have emphasis in mid-word, so they do not count. */
const ENDS_OPERAND = new RegExp(`[${LETTER}\\d)\\]%²³]$`, "u");
const STARTS_OPERAND = new RegExp(`^(?:[${LETTER}\\d([]|[-.$€£]\\d)`, "u");
/** As in `*.py`, `src/*` and a regular expression's `.*`. */
const STARTS_PATTERN = /^[./]/;
const ENDS_PATTERN = /[/.]$/;
/** What two stars may enclose even after an operand: part of a word, or words that end clearly. */
const PART_OF_WORD = /^\p{L}{2}\*\*\p{L}+\*\*(?!\d)/u;
const CLOSED = /^(?=[^*]*[\p{L}\d])[^*\n]*[^*\s/(,](\*+)(?![\p{L}\d(*]|[./]\w)/u;
const DUNDER = /^__([a-z][a-z\d_]*|[A-Z][A-Z\d_]*)__(?![^\W_])/;
/** Any other word between double underscores is bold, unless it is written as code is. */
const NAMES = new Set(
  `init main name all file doc dict class module package path version author slots future builtins
  pycache annotations new del call str repr format hash bool len iter next contains getitem setitem
  delitem getattr setattr delattr getattribute get set enter exit aenter aexit aiter anext await eq
  ne lt le gt ge add sub mul truediv mro bases import tablename proto tests mocks snapshots
  FILE LINE DIR DEV func`.split(/\s+/),
);
const START_OF_DUNDER = /^__(?:[a-z][a-z\d_]*|[A-Z][A-Z\d_]+)$/;
// It keeps the time linear in a text that is full of stars.
const LOOKAHEAD = 300;

/** Tells the runs of `*` that are text from those that mark emphasis. It must be shown each, in order. */
export class Stars {
  readonly #text: string;
  /** The runs of this paragraph that may have opened emphasis. */
  #open: { start: number; length: number }[] = [];
  #last = 0;

  constructor(text: string) {
    this.#text = text;
  }

  isText(start: number, length: number): boolean {
    const text = this.#text;
    if (/\n[\s>]*(?:\n|[-+*] |\d+[.)] |\|)/.test(text.slice(this.#last, start))) this.#open = [];
    this.#last = start;
    const before = text.slice(Math.max(0, start - 2), start);
    const after = text.slice(start + length, start + length + LOOKAHEAD);
    const followsOperand = ENDS_OPERAND.test(before);
    const isOperator = followsOperand && STARTS_OPERAND.test(after);
    if (isOperator && /\d$/.test(before) && /^\d/.test(after)) return true;

    const opener = this.#open.at(-1);
    const mayClose =
      opener &&
      /\S$/.test(before) &&
      (opener.length === length || Math.max(opener.length, length) > 2);
    // `*n*th` closes, but `*about a*b` does not.
    if (mayClose && !(isOperator && length === 1 && /\s/.test(text.slice(opener.start, start)))) {
      if (length > opener.length) this.#open = [];
      else if (length === opener.length) this.#open.pop();
      else opener.length -= length;
      return false;
    }

    if (!/^\S/.test(after)) return followsOperand && !opener;
    // No emphasis begins with the `)` of `COUNT(*)`.
    if (length === 1 && (isOperator || /^[),]/.test(after))) return true;
    if (
      followsOperand ||
      STARTS_PATTERN.test(after) ||
      (length === 1 && ENDS_PATTERN.test(before))
    ) {
      const isClosed = CLOSED.exec(after)?.[1]?.length === length;
      if (!isClosed && !PART_OF_WORD.test(before + "*".repeat(length) + after)) return true;
    }
    this.#open.push({ start, length });
    return false;
  }
}

/** The length of a name such as `__init__` at this place, or 0. While it grows, its start counts. */
export function dunderAt(text: string, start: number, growing: boolean): number {
  const rest = text.slice(start, start + LOOKAHEAD);
  const [whole, name = ""] = DUNDER.exec(rest) ?? [];
  if (!whole) return growing && START_OF_DUNDER.test(rest) ? rest.length : 0;
  const isCode =
    name.includes("_") ||
    /\w[./]$/.test(text.slice(Math.max(0, start - 2), start)) ||
    /^(?:[(/[]|\.\w)/.test(rest.slice(whole.length));
  return isCode || NAMES.has(name) ? whole.length : 0;
}
