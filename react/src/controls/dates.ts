// Days and times as text. A day with no time is the user's own, and never a day in UTC.
import type { Kind } from "./traits.js";

const DAY = /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](.+?)(Z|[+-]\d\d:?\d\d)?)?$/;
const TIME = /^(\d\d?)(?::(\d\d)(:[0-5]\d)?(?:\.\d+)?)? ?([ap]m)?$/i;

export const DATE_FORMATS: Partial<Record<Kind, string>> = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  datetime: "YYYY-MM-DDTHH:MM:SSZ",
  Date: "YYYY-MM-DD or YYYY-MM-DDTHH:MM",
};

/** The text in the form that a field of this kind holds, or nothing if it is no such date. */
export function parseDate(kind: Kind, text: string): string | undefined {
  if (kind === "time") return parseTime(text);
  const [, year = "", month = "", date = "", clock, zone] = DAY.exec(text) ?? [];
  const day = `${year}-${pad(month)}-${pad(date)}`;
  const time = clock === undefined ? "00:00" : parseTime(clock);
  // The 30th of February would be read as a day in March.
  if (!time || new Date(day).toJSON()?.slice(0, 10) !== day) return undefined;
  if (kind === "date") return day;
  if (kind === "datetime") return text;
  if (kind === "datetime-local") return clock && !zone ? `${day}T${time}` : undefined;
  // Midnight in UTC is how a model writes a day when it thinks of a Date.
  if (time === "00:00" && (zone ?? "Z") === "Z") return day;
  return dateText(new Date(`${day}T${time}${zone ?? ""}`));
}

function parseTime(text: string): string | undefined {
  const [, hours, minutes, seconds = ":00", half] = TIME.exec(text) ?? [];
  const hour = Number(hours);
  if (!(minutes || half) || Number(minutes) > 59 || hour > (half ? 12 : 23)) return undefined;
  const full = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return `${pad(full)}:${minutes ?? "00"}${seconds === ":00" ? "" : seconds}`;
}

export function toDate(text: string): Date {
  return new Date(text.includes("T") ? text : `${text}T00:00`);
}

/** In the user's time zone, and with no time at midnight. It is empty for an invalid date. */
export function dateText(date: Date): string {
  if (Number.isNaN(date.getTime())) return "";
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local
    .toISOString()
    .slice(0, 19)
    .replace(/(T00:00)?:00$/, "");
}

/** What a date input shows for a `Date`. `valueAsDate` holds a day as its midnight in UTC. */
export function inputText(kind: Kind, date: Date): string {
  const utc = date.toJSON() ?? "";
  if (kind === "date") return (utc.endsWith("T00:00:00.000Z") ? utc : dateText(date)).slice(0, 10);
  const text = dateText(date).replace(/^.{10}$/, "$&T00:00");
  return kind === "time" ? text.slice(11) : text;
}

function pad(part: string | number): string {
  return String(part).padStart(2, "0");
}
