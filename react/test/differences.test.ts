// @vitest-environment node
import { expect, test } from "vitest";
import { differences } from "../src/values/differences.js";

const milk = { title: "Milk", done: false };
const eggs = { title: "Eggs", done: false };

test.each([
  ["nothing", [milk], [milk], []],
  ["a value", 1, 2, [{ path: [], before: 1, after: 2 }]],
  ["a new key", {}, { a: null }, [{ path: ["a"], after: null }]],
  ["a row added", [milk], [eggs, milk], [{ path: [], after: eggs }]],
  ["a row removed", [milk, eggs], [eggs], [{ path: [], before: milk }]],
  [
    "one cell, named by its row",
    [milk, eggs],
    [milk, { ...eggs, done: true }],
    [{ path: ["Eggs", "done"], before: false, after: true }],
  ],
])("an update that changes %s shows only that", (_, before, after, expected) => {
  expect(differences(before, after)).toEqual(expected);
});
