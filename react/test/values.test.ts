import { expect, test } from "vitest";
import { differences } from "../src/values/differences.js";
import { parseNumber } from "../src/values/numbers.js";
import { MASK, masked, withoutQuoted } from "../src/values/secrets.js";

test.each([
  ["12,50", "en", 12.5],
  ["12.50", "de", 12.5],
  [" -0,125 ", "en", -0.125],
  ["1.250", "en", 1.25],
  ["1,250", "de", 1.25],
  ["1e-7", "en", 1e-7],
  ["１２．５", "ja", 12.5],
  ["١٢٫٥", "ar-EG", 12.5],
  ["1,250", "en", undefined],
  ["1.250", "de", undefined],
  ["1,250.50", "en", undefined],
  ["1 250", "fr", undefined],
  ["0x10", "en", undefined],
  ["1e999", "en", undefined],
  [" ", "en", undefined],
])("%j, typed in %s, is %s", (typed, locale, number) => {
  expect(parseNumber(typed, locale)).toBe(number);
});

test.each(
  "password newPassword password_confirmation password2 DB_PASSWORD client_secret apiKey x-api-key token refresh_token PIN cardNumber cvc".split(
    " ",
  ),
)("%s is a secret's name", (name) =>
  expect(masked([{ in: { [name]: "x" } }])).toEqual([{ in: { [name]: MASK } }]),
);

test.each("password_hint page_token max_tokens secretary shipping pin_id key passenger".split(" "))(
  "%s is no secret's name",
  (name) => expect(masked({ [name]: "x" })).toEqual({ [name]: "x" }),
);

test("a secret may have parts, or be named beside its value, and a pin on a map is none", () => {
  const plain = { pin: { lat: 60 }, secret: true, passcode: "" };
  expect(
    masked({ ...plain, password: { old: "a" }, header: { name: "Authorization", value: "b" } }),
  ).toEqual({
    ...plain,
    password: { old: MASK },
    header: { name: "Authorization", value: MASK },
  });
});

test("a change to a secret is a change, and a secret names no row", () => {
  const rows = (password: string, age: number) => [{ password, age, a: 1, b: 1, c: 1 }];
  const change = withoutQuoted({ before: rows("old-1", 1), after: rows("new-1", 2) }, [
    "old-1",
    "new-1",
  ]);
  expect(differences(change.before, change.after)).toEqual([
    { path: ["#1", "Password"], before: MASK, after: MASK },
    { path: ["#1", "Age"], before: 1, after: 2 },
  ]);
});
