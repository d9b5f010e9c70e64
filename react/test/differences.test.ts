import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { differences } from "../src/values/differences.js";
import { Changes, Values } from "../src/values/values.js";
import { toWords } from "../src/values/words.js";
import { seeded } from "./seeded.js";

process.env.TZ = "Europe/Oslo";

const milk = { title: "Milk", done: false };
const eggs = { title: "Eggs", done: false };
const bread = { title: "Bread", done: false };
const ticked = { before: false, after: true };

// biome-ignore format: a table reads best at one row to a line
test.each([
  ["nothing", [milk], [milk], []],
  ["only the order of keys", [milk, eggs], [{ done: false, title: "Milk" }, eggs], []],
  ["a value", 1, 2, [{ path: [], before: 1, after: 2 }]],
  ["a new key", {}, { a: null }, [{ path: ["A"], after: null }]],
  ["a key that every object inherits", {}, { constructor: 1 }, [{ path: ["Constructor"], after: 1 }]],
  ["one of two keys that read alike", { a_b: 1, "a.b": 1 }, { a_b: 1, "a.b": 2 }, [{ path: ["a.b"], before: 1, after: 2 }]],
  ["a row added", [milk], [eggs, milk], [{ path: [], after: eggs, to: 1 }]],
  ["a row removed", [milk, eggs], [eggs], [{ path: [], before: milk, from: 1 }]],
  ["one cell, named by its row", [milk, eggs], [milk, { ...eggs, done: true }], [{ path: ["Eggs", "Done"], ...ticked }]],
  ["one row added and one removed", [milk, eggs], [bread, milk], [{ path: [], after: bread, to: 1 }, { path: [], before: eggs, from: 2 }]],
  ["a row for another", [milk, eggs], [milk, bread], [{ path: [], before: eggs, from: 2 }, { path: [], after: bread, to: 2 }]],
  ["a cell, under a new row", [milk, eggs], [bread, { ...milk, done: true }, eggs], [{ path: [], after: bread, to: 1 }, { path: ["Milk", "Done"], ...ticked }]],
  ["the name of a row with an id", [{ id: 1, name: "a_b" }], [{ id: 1, name: "c" }], [{ path: ["a_b", "Name"], before: "a_b", after: "c" }]],
  ["a row for its namesake", [{ id: 1, ...milk }], [{ id: 2, ...milk }], [{ path: [], before: { id: 1, ...milk }, from: 1 }, { path: [], after: { id: 2, ...milk }, to: 1 }]],
  ["a row that another field names", [{ sku: "a", n: 1 }], [{ sku: "b", n: 1 }, { sku: "a", n: 2 }], [{ path: [], after: { sku: "b", n: 1 }, to: 1 }, { path: ["a", "N"], before: 1, after: 2 }]],
  ["a row with no name", [[1, 2], [3, 4]], [[0, 0], [1, 2], [3, 5]], [{ path: [], after: [0, 0], to: 1 }, { path: ["#2", "#2"], before: 4, after: 5 }]],
  ["a plain item", ["a", "b"], ["a", "c"], [{ path: ["#2"], before: "b", after: "c" }]],
  ["a duplicate added", ["a", "b"], ["a", "b", "a"], [{ path: [], after: "a", to: 3 }]],
  ["one of two duplicates", [milk, milk], [milk, { ...milk, done: true }], [{ path: ["Milk (#2)", "Done"], ...ticked }]],
  ["a row's place", [milk, eggs, bread], [bread, milk, eggs], [{ path: ["Bread"], from: 3, to: 1 }]],
  ["a row's place and a cell", [milk, eggs, bread], [eggs, bread, { ...milk, done: true }], [{ path: ["Milk"], from: 1, to: 3 }, { path: ["Milk", "Done"], ...ticked }]],
  ["the whole order", [..."abcdef"], [..."fedcba"], [{ path: [], order: [..."fedcba"] }]],
])("an update that changes %s shows only that", (_, before, after, expected) => {
  expect(differences(before, after)).toEqual(expected);
});

test("the differences of two random lists are enough to make the one from the other", () => {
  const { below, pick } = seeded(5);
  const list = () => Array.from({ length: below(7) }, () => pick([..."abcde", 1, "1", true]));
  for (let round = 0; round < 3000; round++) {
    const [before, after] = [list(), list()];
    const found = differences(before, after);
    if (found.some(({ order }) => order)) continue;
    const rows: unknown[] = [...before];
    for (const { path, after: value, from, to } of found) {
      if (!from && !to) rows[Number(path[0]?.slice(1)) - 1] = value;
    }
    const made = rows.filter((_, at) => !found.some(({ from }) => from === at + 1));
    for (const { from, to, after: value } of found) {
      if (to) made.splice(to - 1, 0, from ? rows[from - 1] : value);
    }
    expect(made).toEqual(after);
  }
});

test.each(["id", "title"])("each random change to rows known by %s is one difference", (key) => {
  const { below } = seeded(9);
  for (let round = 0; round < 300; round++) {
    const before = Array.from({ length: 20 }, (_, at) => ({ [key]: `row ${at}`, n: below(3) }));
    const after = structuredClone(before);
    const [gone] = after.splice(below(20), 1);
    const edited = after[below(19)] as { n: number };
    edited.n += 5;
    const added = { [key]: "new", n: below(3) };
    after.splice(below(20), 0, added);

    const found = differences(before, after);
    expect(found).toHaveLength(3);
    expect(found).toContainEqual(expect.objectContaining({ before: gone }));
    expect(found).toContainEqual(expect.objectContaining({ after: added }));
    expect(found).toContainEqual(
      expect.objectContaining({ before: edited.n - 5, after: edited.n }),
    );
  }
});

describe("a list of 10,000 rows", () => {
  const rows = Array.from({ length: 10_000 }, (_, at) => ({ title: `Row ${at}`, done: false }));

  test.each([
    ["a row on top", [milk, ...rows], 1],
    ["a row moved to the end", [...rows.slice(1), rows[0]], 1],
    ["the reverse order", [...rows].reverse(), 1],
    ["every row ticked", rows.map((row) => ({ ...row, done: true })), 10_000],
    ["every row replaced", rows.map((row) => ({ ...row, title: `${row.title}!` })), 20_000],
  ])("with %s", (_, after, count) => {
    expect(differences(rows, after)).toHaveLength(count);
  });
});

describe("what is drawn", () => {
  const read = (html: string) => html.replace(/<\/?q>/g, '"').replace(/<[^>]+>/g, "");
  const value = (value: unknown) => read(renderToStaticMarkup(createElement(Values, { value })));
  const change = (before: unknown, after: unknown) =>
    read(renderToStaticMarkup(createElement(Changes, { before, after })));

  test("differs for values that differ", () => {
    const values = [
      null,
      "",
      " ",
      [],
      {},
      0,
      "0",
      1,
      "1",
      true,
      "Yes",
      "(none)",
      "(empty)",
      "a",
      "a ",
    ];
    expect(new Set(values.map((a) => value({ a }))).size).toBe(values.length);
  });

  test.each([
    [{ note: "a" }, { note: "" }, "Note Changed from a to (empty)"],
    [{ note: "a" }, { note: null }, "Note Changed from a to (none)"],
    [{ note: "a" }, {}, "Note Removed a"],
    [1, "1", 'Changed from 1 to "1"'],
    ["a", ["a"], "Changed from a to (list) a"],
    ["a b", "a\u00a0b", "Changed from a b to a[U+00A0]b"],
    [["a"], ["b", "a"], "Added b at #1"],
    [[..."abc"], [..."cab"], "c moves from #3 to #1"],
    [[5, 6, 7, 8, 9], [9, 8, 7, 6, 5], "New order: 1. 92. 83. 74. 65. 5"],
    [{ a: 1 }, { a: 1 }, "Nothing changes."],
  ])("for %j and %j reads: %s", (before, after, expected) => {
    expect(change(before, after)).toBe(expected);
  });

  test("spells out what is invisible or reorders text, in keys and names too", () => {
    expect(value({ "a\u200b": "pay\u202e005" })).toBe("a[U+200B]pay[U+202E]005");
    expect(value("ad\u200dmin\u0000")).toBe("ad[U+200D]min[U+0000]");
    expect(change([{ name: "\u2067", n: 1 }], [{ name: "\u2067", n: 2 }])).toMatch(/^\[U\+2067\]/);
  });

  test.each(["👩🏽‍💻 ❤️‍🔥 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿", "می\u200cخواهم", "a\r\nb\tc"])("keeps %j as it is", (text) => {
    expect(value(text)).toBe(text);
  });

  test("gives a date in the user's time zone too", () => {
    expect(value("2026-03-04T23:00:00.000Z")).toMatch(/^2026-03-04T23:00:00.000Z \(.*\b0?5\b/);
  });
});

test.each([
  ["add_todo", "Add todo"],
  ["add-todo", "Add todo"],
  ["dueDate", "Due date"],
  ["address.city", "Address city"],
  ...[
    "E-mail",
    "e-mail",
    "Price (incl. VAT)",
    "No.",
    "PayPal",
    "iPhone",
    "2026-03-05",
    "a.b@c.test",
  ].map((label) => [label, label]),
])("%s reads as %s", (name, words) => {
  expect(toWords(name)).toBe(words);
});
