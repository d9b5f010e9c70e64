const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:(Z)|([+-]\d\d):?(\d\d)?)?)?$/i;

export const DATE_FORMAT =
  "An ISO 8601 day (YYYY-MM-DD), or day and time (YYYY-MM-DDThh:mm:ss). " +
  "Without Z or an offset, it is in the user's time zone.";

/** The moment that ISO 8601 text names, which is invalid for 30 February. Other values name none. */
export function toDate(value: unknown): Date | undefined {
  const match = typeof value === "string" && ISO.exec(value);
  if (!match) return undefined;
  const [, day = "", time = "00:00", utc, hours, minutes = "00"] = match;
  if (!new Date(day).toJSON()?.startsWith(day)) return new Date(Number.NaN);
  // JavaScript reads a day with no time as UTC, which is the day before in the Americas.
  return new Date(`${day}T${time}${utc ? "Z" : hours ? `${hours}:${minutes}` : ""}`);
}

/**
 * The user's midnight is written in their time zone, since east of Greenwich its UTC is the day before.
 * It keeps its time, without which a renderer's `new Date()` would read it as UTC.
 */
export function dayOrMoment(date: Date): string {
  const day = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 10);
  return toDate(day)?.getTime() === date.getTime() ? `${day}T00:00:00` : date.toJSON();
}
