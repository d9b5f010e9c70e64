// Writes a page as the text that the model reads, within a budget.
import { asItem, shorten } from "../controls/choices.js";
import { DATE_FORMATS } from "../controls/dates.js";
import { HIDDEN } from "../controls/secrets.js";
import { inputTraits, isLocked } from "../controls/traits.js";
import { currentPath } from "../navigation/settle.js";
import { isField } from "./roles.js";
import { heldBy, holdsSecret, isEmpty, optionsIn } from "./values.js";
import type { Control, Line, Page } from "./walk.js";

export const BUDGET = 12_000;
/** What the first and the last line may take. */
const MARGIN = 500;
const LONGEST_VALUE = 1000;
const MOST_OPTIONS = 12;
/** A number has at most this many characters around it, and a gap's note this many. */
const COST = { number: 8, gap: 22 };

/** Which part of a long page is shown. */
export interface View {
  find?: string;
  /** How many times the model has read on. */
  part: number;
}

export interface Cut {
  lines: Set<Line>;
  /** How many lines have the text that was searched for. */
  found: number;
  isLast: boolean;
}

export class Writer {
  readonly #page: Page;
  readonly #described = new Map<Control, string>();

  constructor(page: Page) {
    this.#page = page;
  }

  write(view: View, numberOf: (control: Control) => number): string {
    const { lines } = this.cut(view);
    const written = [`Path: ${shorten(currentPath(), 150)}`];
    if (document.title) written.push(`Title: ${asText(shorten(document.title, 100))}`);
    let gap = 0;
    for (const line of [...this.#page.lines, undefined]) {
      if (line && !lines.has(line)) {
        gap++;
        continue;
      }
      if (gap > 0) written.push(`(${gap} more lines)`);
      gap = 0;
      const text = line && this.textOf(line, (control) => `[${numberOf(control)}] `);
      if (text) written.push(text);
    }
    if (lines.size < this.#page.lines.length)
      written.push("(The page is cut. Use screen_read to find text in the rest, or to read on.)");
    return written.join("\n");
  }

  /** The lines that fit: those that were searched for, and then the page by its ranks. */
  cut({ find, part }: View): Cut {
    const all = this.#page.lines;
    const places = new Map(all.map((line, at) => [line, at]));
    const hits = find ? this.#hits(find) : [];
    const around = hits.flatMap((line) =>
      [-1, 1, 2].flatMap((by) => all[(places.get(line) as number) + by] ?? []),
    );
    const order = [...new Set([...hits, ...around, ...all.toSorted((a, b) => a.rank - b.rank)])];

    let lines = new Set<Line>();
    let next = 0;
    for (let parts = 0; parts <= part && next < order.length; parts++) {
      lines = new Set();
      for (let left = BUDGET - MARGIN; next < order.length; next++) {
        const line = order[next] as Line;
        const added = [line.header ?? [], line].flat().filter((it) => !lines.has(it));
        const at = places.get(line) as number;
        // A line opens a gap, lengthens a run of lines, or joins two.
        const neighbours = [all[at - 1], all[at + 1]].filter((it) => !it || lines.has(it)).length;
        left -= added.reduce((sum, it) => sum + this.#cost(it), 0) + (1 - neighbours) * COST.gap;
        if (left < 0 && lines.size > 0) break;
        for (const it of added) lines.add(it);
      }
    }
    return { lines, found: hits.length, isLast: next >= order.length };
  }

  /** `prefix` gives what stands before a control that the model can use. */
  textOf({ parts }: Line, prefix: (control: Control) => string = () => ""): string {
    let text = "";
    let words = "";
    for (const part of parts) {
      if (typeof part === "string") words += part;
      else {
        text += `${asText(words)} ${part.isOutOfReach ? "" : prefix(part)}${this.#describe(part)} `;
        words = "";
      }
    }
    return (text + asText(words)).replace(/ {2,}/g, " ").trim();
  }

  #hits(find: string): Line[] {
    const texts = this.#page.lines.map((line) => this.textOf(line).toLowerCase());
    const having = (words: string[]) =>
      this.#page.lines.filter((_, at) => words.every((word) => texts[at]?.includes(word)));
    const phrase = find.trim().toLowerCase();
    const exact = having([phrase]);
    return exact[0] ? exact : having(phrase.split(/\s+/));
  }

  /** The screen reaches the model as a JSON string. */
  #cost(line: Line): number {
    return JSON.stringify(this.textOf(line, () => "#".repeat(COST.number))).length;
  }

  #describe(control: Control): string {
    let text = this.#described.get(control);
    if (text === undefined) {
      const notes = notesOn(control).filter(Boolean);
      text = `${control.role} ${quoted(control.name)}${valueText(control)}${notes[0] ? ` (${notes.join("; ")})` : ""}`;
      this.#described.set(control, text);
    }
    return text;
  }
}

function valueText(control: Control): string {
  if (!isField(control)) return "";
  const value = heldBy(control);
  if (typeof value === "boolean") return value ? ": on" : ": off";
  if (isEmpty(value)) return ": empty";
  return `: ${holdsSecret(control) ? HIDDEN : quoted(shorten([value].flat().join(", "), LONGEST_VALUE))}`;
}

function notesOn(control: Control): (string | false | undefined)[] {
  const { element, role, isPopup } = control;
  if (isPopup) return [!control.isOutOfReach && "press to close"];
  const has = (selector: string, note: string) => element.matches(selector) && note;
  const locked = isLocked(element) && (has("[readonly]:enabled", "read-only") || "disabled");
  if (!isField(control)) {
    return [
      locked,
      has("[aria-expanded=true],details[open] > summary", "open"),
      has(
        "[aria-selected=true],[aria-pressed=true],[aria-current]:not([aria-current=false]),li.selected > a",
        "selected",
      ),
      role === "link" &&
        (element as HTMLAnchorElement).origin !== location.origin &&
        element.matches("[href^=http],[href^='//']") &&
        "another site",
    ];
  }
  return [
    locked,
    has(":required,[aria-required=true]", "required"),
    has("[aria-invalid=true]", "invalid"),
    has("[type=checkbox]:indeterminate,[aria-checked=mixed]", "partly on"),
    element.localName === "input" && formatOf(element as HTMLInputElement),
    element.localName === "select" && optionsOf(element as HTMLSelectElement),
  ];
}

function formatOf(input: HTMLInputElement): string | undefined {
  const { kind, format, min, max } = inputTraits(input);
  if (["month", "week", "color"].includes(input.type)) return format;
  return (
    (kind && DATE_FORMATS[kind]) ??
    (min !== undefined && max !== undefined ? `${min} to ${max}` : undefined)
  );
}

function optionsOf(select: HTMLSelectElement): string | undefined {
  const labels = [...optionsIn(select)].flatMap(([name, option]) =>
    name && !isLocked(option) ? asItem(shorten(name, 60)) : [],
  );
  const more = labels.length - MOST_OPTIONS;
  const listed = [...labels.slice(0, MOST_OPTIONS), ...(more > 0 ? [`${more} more`] : [])];
  return labels[0] && `options: ${asText(listed.join(", "))}`;
}

export function quoted(text: string): string {
  return JSON.stringify(asText(text));
}

/** A page's text must not pass for a control. */
function asText(text: string): string {
  return text.includes("[") ? text.replace(/\[(\d+)\]/g, "($1)") : text;
}
