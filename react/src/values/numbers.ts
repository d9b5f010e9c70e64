const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** "1,250" is over a thousand in one country, and under two in another. */
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/** The number that a user typed, with a point or a comma, or nothing if it could be misread. */
export function parseNumber(typed: string, locale: string | undefined): number | undefined {
  const format = new Intl.NumberFormat(locale, { useGrouping: false });
  const digits = [...format.format(9876543210)].reverse();
  const point = format.formatToParts(0.5).find(({ type }) => type === "decimal")?.value;
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace("\u2212", "-")
    .replace("\u066b", ".")
    .replace(/\p{Nd}/gu, (digit) => (digits.includes(digit) ? `${digits.indexOf(digit)}` : digit));
  const separator = MAYBE_THOUSANDS.exec(text)?.[1];
  if (!DECIMAL.test(text) || (separator && separator !== (point === "," ? "," : ".")))
    return undefined;
  const number = Number(text.replace(",", "."));
  return Number.isFinite(number) ? number : undefined;
}
