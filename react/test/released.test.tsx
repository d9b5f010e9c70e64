// What an app wrote against the release keeps working. tests/released/README.md has the fixtures' origin.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { screen } from "@testing-library/react";
import type { UIMessage } from "ai";
import { expect, test } from "vitest";
import * as now from "../src/index.js";
import { call, serve } from "./endpoint.js";
import { click, open } from "./page.js";
import { chats, providers } from "./released/app.js";
import released from "./released/interface.json";

// Vitest runs in the package's folder.
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

test("every released export is still there", () => {
  expect(Object.keys(now)).toEqual(expect.arrayContaining(released.exports));
});

test("the styles still read every released CSS variable", () => {
  const css = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".css"))
    .map((file) => read("src", file))
    .join("");

  expect(css.match(/(?<=var\(\s*)--pilot-[\w-]+/g)).toEqual(
    expect.arrayContaining(released.cssVariables),
  );
});

test.each(Object.entries(chats))("%s shows its released props", async (_, chat) => {
  open(chat);

  for (const text of ["Welcome", "Add milk", "It can be wrong."]) await screen.findByText(text);
  await screen.findByLabelText("Nachricht");
  await screen.findByLabelText("Senden");
  expect(document.querySelector(".mine")).not.toBeNull();
});

test("the provider's props and the hooks' options reach the endpoint and the user", async () => {
  const endpoint = serve([call("add_todo", { text: "Milk" })]);
  const { children, ...props } = providers[0] ?? {};
  const turn = open(children, props).send();
  await click("Ja");
  await turn;

  expect(endpoint.requests[0]?.url).toBe("/copilot");
  expect(new Headers(endpoint.requests[0]?.headers).get("x-team")).toBe("shop");
  expect(endpoint.bodies[0]).toMatchObject({
    model: "openai/local",
    instructions: ["Be brief."],
    context: { theme: { value: "light" }, count: { value: 1 } },
    tools: { update_theme: {}, ask: {}, submit_contact: { mutating: false }, reset_form: {} },
  });
  expect(endpoint.results()).toEqual(["Milk"]);
});

test("a chat that was saved with a call and an approval waiting opens, and goes on", async () => {
  const saved: UIMessage[] = JSON.parse(read("../tests/released/fixtures/saved_chat.json"));
  const endpoint = serve();
  const page = open(chats.PilotChatView, { initialMessages: saved });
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
