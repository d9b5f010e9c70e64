import { screen, waitFor } from "@testing-library/react";
import type { UIMessage } from "ai";
import { expect, test, vi } from "vitest";
import { PilotChatView } from "../src/index.js";
import { gate, pause, say, serve } from "./endpoint.js";
import { click, open, shows, user } from "./page.js";
import { asked, replied, serveChats, stored, summary } from "./stored-endpoint.js";

const view = <PilotChatView key="view" />;
const box = () => screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Message" });
const holds = (text: string) => waitFor(() => expect(box().value).toBe(text));
const inStorage = () => JSON.stringify({ ...sessionStorage });
const earlier = () => stored(asked("u", "A"), replied("r", "B"));

test("a draft outlasts its box", async () => {
  serve();
  const page = open(view);
  await user.type(box(), "Draft");
  page.show(null);
  await waitFor(() => expect(screen.queryByRole("textbox")).toBeNull());
  page.show(view);
  await holds("Draft");
});

test("a draft returns with its user, unless another has signed in between", async () => {
  serve();
  const page = open(view, { user: "ada" });
  await user.type(box(), "Secret");
  page.setProps({ user: null });
  await holds("");
  page.setProps({ user: "ada" });
  await holds("Secret");
  for (const name of ["bob", "ada"]) {
    page.setProps({ user: name });
    await pause();
    expect([box().value, inStorage()]).toEqual(["", "{}"]);
  }
});

test("a draft is in storage while its tab is hidden, since that may be discarded", async () => {
  serve();
  open(view, { user: "ada" });
  await user.type(box(), "Draft");
  await pause();
  for (const isHidden of [true, false]) {
    vi.spyOn(document, "hidden", "get").mockReturnValue(isHidden);
    document.dispatchEvent(new Event("visibilitychange"));
    expect(inStorage().includes("Draft")).toBe(isHidden);
  }
});

test("a draft returns with the files that fit, and names those that did not", async () => {
  serve();
  const first = open(view, { user: "ada" });
  const files = [new File(["x".repeat(900_000)], "large.txt"), new File(["x"], "small.txt")];
  await user.upload(document.querySelector("input[type=file]") as HTMLElement, files);
  await screen.findByRole("link", { name: "large.txt" });
  await user.type(box(), "Draft");
  await pause();
  first.unmount();
  await pause();
  open(view, { user: "ada" });
  await holds("Draft");
  await screen.findByRole("link", { name: "small.txt" });
  expect(screen.getByText(/no room to keep it/).parentElement?.textContent).toContain("large.txt");
});

test("a draft is deleted with its chat", async () => {
  serveChats({ get: [earlier()], list: [{ chats: [summary("c")] }] });
  const page = open(view, { chats: true, chatId: "c" });
  await shows(page, "A", "B");
  await user.type(box(), "Secret");
  await click("New chat");
  await click("Chats");
  await click("Delete c");
  await pause();
  await click("Delete");
  await waitFor(() => expect(screen.queryByRole("listitem")).toBeNull());
  page.unmount();
  expect(inStorage()).not.toContain("Secret");
});

test("a deleted chat keeps a message for Retry where there is no box, and that starts a new chat", async () => {
  const endpoint = serveChats({ get: [earlier(), 404], turn: [404] });
  const page = open(null, { chats: true, chatId: "c" });
  await shows(page, "A", "B");
  await page.send("New");
  await shows(page, "New");
  expect(page.chat().error?.message).toBe("This chat was deleted.");
  await page.chat().retry();
  await shows(page, "New", "Done.");
  expect(endpoint.posted("turn").map(({ known }) => known)).toEqual(["u", undefined]);
});

test("a reply that unmounting cuts is restored with Retry, and its mark is never posted", async () => {
  const endpoint = serve([say("So far"), gate()]);
  let saved: UIMessage[] = [];
  const first = open(view, {
    onMessagesChange: (messages) => {
      saved = messages;
    },
  });
  void first.send("One");
  await shows(first, "One", "So far");
  first.unmount();
  await pause();
  const second = open(view, { initialMessages: saved });
  await screen.findByRole("button", { name: "Retry" });
  await second.send("Two");
  expect(JSON.stringify(endpoint.bodies)).not.toContain("pilotUnfinished");
});
