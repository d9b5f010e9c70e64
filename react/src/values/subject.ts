// What of a call's input and its preview a person reads first, and what they need not read twice.
import { isRecord, ownMember } from "../core/json.js";
import { isSameJson } from "../core/json-text.js";
import { isChange } from "../core/shown.js";
import { IDS, NAMES } from "./rows.js";
import { MASK, masked } from "./secrets.js";

type Fields = Record<string, unknown>;

/** A UUID, or an id of MongoDB's. Nobody can tell a record by one. */
const OPAQUE = /^([\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}|[\da-f]{24})$/i;
const MOST_NAMING_FIELDS = 3;
const LONGEST_NAMING_TEXT = 120;

export interface Subject {
  /** With a change, these are the fields that tell which record it is about. */
  naming?: Fields;
  preview: unknown;
  /** It is without the members that the preview shows already. */
  input: unknown;
}

/** `isBrief` is for a call among several, where the ids of other records would bury the rest. */
export function subjectOf(input: unknown, preview: unknown, isBrief = false): Subject {
  if (isChange(preview)) {
    const { before, after } = preview;
    if (!isRecord(before) || !isRecord(after)) return { preview, input };
    const isKept = (key: string) => isSameJson(ownMember(before, key), ownMember(after, key));
    const naming = namingFields(after, isKept);
    const shown = pick(after, (key) => !isKept(key));
    return { naming, preview, input: without(input, { ...shown, ...naming }, after) };
  }
  if (!isRecord(preview)) return { preview, input };
  const ordered = inReadingOrder(preview);
  const hasWords = Object.values(preview).some(canName);
  const shown = isBrief && hasWords ? pick(ordered, (key) => !isOpaque(preview[key])) : ordered;
  // Any other member that the record repeats, such as the amount of a refund, is still the call's choice.
  const ids = pick(shown, (key) => IDS.includes(key));
  return { preview: shown, input: without(input, ids, preview) };
}

/** Enough of a long record to tell which it is. */
export function summaryOf(record: unknown): Fields | undefined {
  if (!isRecord(record)) return undefined;
  const ids = pick(record, (key) => IDS.includes(key) && isOpaque(record[key]));
  const summary = { ...namingFields(record), ...ids };
  return Object.keys(summary).length > 0 ? summary : undefined;
}

/** The few fields by which a person knows a record. Its opaque id is the last resort. */
function namingFields(record: Fields, isKept = (_: string) => true): Fields {
  const all = Object.entries(inReadingOrder(masked(record) as Fields));
  const hasWords = all.some(([, value]) => canName(value));
  const naming = all
    .filter(([key, value]) => isKept(key) && (hasWords ? canName(value) : isOpaque(value)))
    .slice(0, MOST_NAMING_FIELDS);
  return Object.fromEntries(naming.map(([key, value]) => [key, shortened(value)]));
}

function inReadingOrder(record: Fields): Fields {
  function rank([key, value]: [string, unknown]): number {
    if (isOpaque(value)) return 2;
    return NAMES.includes(key) || IDS.includes(key) ? 0 : 1;
  }
  return Object.fromEntries(Object.entries(record).sort((a, b) => rank(a) - rank(b)));
}

/** The record's own opaque id is left out under any name, as in `item_id`, since the record stands for it. */
function without(input: unknown, shown: Fields, record: Fields): unknown {
  if (!isRecord(input)) return input;
  const isOwnId = (value: unknown) => isOpaque(value) && IDS.some((id) => record[id] === value);
  return pick(input, (key) => {
    const isRepeated = Object.hasOwn(shown, key) && isSameJson(shown[key], input[key]);
    return !isRepeated && !isOwnId(input[key]);
  });
}

function pick(fields: Fields, keeps: (key: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => keeps(key)));
}

function canName(value: unknown): boolean {
  if (typeof value !== "string") return typeof value === "number";
  return value.trim() !== "" && value !== MASK && !isOpaque(value);
}

function isOpaque(value: unknown): boolean {
  return typeof value === "string" && OPAQUE.test(value);
}

function shortened(value: unknown): unknown {
  const characters = typeof value === "string" ? [...value] : [];
  if (characters.length <= LONGEST_NAMING_TEXT) return value;
  return `${characters.slice(0, LONGEST_NAMING_TEXT).join("")}…`;
}
