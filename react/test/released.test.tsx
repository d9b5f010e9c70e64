// A chat that a page saved under a release opens in this one. tests/released/README.md has the fixtures' origin.
import { readFileSync } from "node:fs";
import { screen } from "@testing-library/react";
import type { UIMessage } from "ai";
import { expect, test } from "vitest";
import { PilotChatView } from "../src/index.js";
import { serve } from "./endpoint.js";
import { open } from "./page.js";

test("a chat that was saved with a call and an approval waiting opens, and goes on", async () => {
  // Vitest runs in the package's folder.
  const path = "../tests/released/fixtures/saved_chat.json";
  const saved: UIMessage[] = JSON.parse(readFileSync(path, "utf8"));
  const endpoint = serve();
  const page = open(<PilotChatView />, { initialMessages: saved });
  await screen.findByText("You have 40 euros.");
  await page.send("Thanks");

  await screen.findByText("Done.");
  expect(endpoint.bodies[0]?.messages.slice(0, 3)).toEqual(saved.slice(0, 3));
  // A page never runs what an earlier visit left waiting. It tells the model how each call ended.
  expect(endpoint.calls().map(({ state }) => state)).toEqual([
    "output-available",
    "output-error",
    "output-denied",
  ]);
});
