// A chat that a page saved under a release opens in this one. tests/released/README.md has the fixtures' origin.
import { readFileSync } from "node:fs";
import { screen } from "@testing-library/react";
import type { UIMessage } from "ai";
import { expect, test } from "vitest";
import { PilotChatView } from "../src/index.js";
import { serve } from "./endpoint.js";
import { open } from "./page.js";

test.each([
  ["a51650f", ["What is my balance?"]],
  ["c24f842", ["receipt.txt", "I live in Oslo", "What is my balance?"]],
])("a chat that %s saved with a call and an approval waiting goes on", async (release, shown) => {
  // Vitest runs in the package's folder.
  const path = `../tests/released/fixtures/saved_chats/${release}.json`;
  const saved: UIMessage[] = JSON.parse(readFileSync(path, "utf8"));
  const endpoint = serve();
  const page = open(<PilotChatView />, { initialMessages: saved });
  for (const text of [...shown, "You have 40 euros."]) await screen.findByText(text);
  await page.send("Thanks");

  await screen.findByText("Done.");
  // A page posts nothing that a summary stands for.
  expect(endpoint.bodies[0]?.messages.slice(0, 3)).toEqual(saved.slice(-4, -1));
  // A page never runs what an earlier visit left waiting. It tells the model how each call ended.
  expect(endpoint.calls().map(({ state }) => state)).toEqual([
    "output-available",
    "output-error",
    "output-denied",
  ]);
});
