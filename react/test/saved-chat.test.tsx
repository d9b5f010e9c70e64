// The chat that <pilot-chat> carries to the tab's next page.
import { screen } from "@testing-library/react";
import type { UIMessage } from "ai";
import { expect, test, vi } from "vitest";
import { filesOf } from "../src/core/history.js";
import { openSavedChat } from "../src/element/chat/saved-chat.js";
import { PilotChatView } from "../src/index.js";
import { call, say, serve } from "./endpoint.js";
import { Action, click, open, shows } from "./page.js";

const file = (filename: string, characters: number) => ({
  type: "file" as const,
  filename,
  mediaType: "image/png",
  url: `data:image/png;base64,${"A".repeat(characters)}`,
});

async function load(action: Parameters<typeof Action>[0] = {}) {
  const saved = await openSavedChat({});
  const tree = [<PilotChatView key="view" />, <Action key="action" {...action} />];
  const page = open(tree, {
    initialMessages: saved?.initialMessages,
    onMessagesChange: (messages) => saved?.save(messages, undefined),
  });
  const leave = (): void => {
    saved?.close(false);
    page.unmount();
  };
  return { ...page, leave };
}

test("a chat with a photo keeps its text, its small files and its open question", async () => {
  serve([say("Nice."), call("act")]);
  const action = { mutating: true, handler: vi.fn() };
  const first = await load(action);
  const icon = file("icon.png", 400);
  void first.chat().sendMessage("Look", [file("photo.png", 3_000_000), icon]);
  await first.reach("waiting");
  first.leave();

  const second = await load(action);
  await shows(second, "Look", "Nice.");
  expect(filesOf(second.chat().messages[0] as UIMessage)[1]).toEqual(icon);
  const notice = await screen.findByText(/no room to keep it/);
  expect(notice.parentElement?.textContent).toContain("photo.png");
  await click("Confirm");
  await screen.findByText("Done.");
  second.leave();

  await (await load(action)).reach("ready");
  await screen.findByText("Done.");
  expect(action.handler).toHaveBeenCalledOnce();
});

test("a call whose result there is no room for stays done", async () => {
  const endpoint = serve([call("act")], [say("Read.")], [call("act")], [say("Read.")]);
  const handler = vi.fn(() => ({ rows: "row ".repeat(300_000) }));
  const first = await load({ handler });
  await first.send("One");
  await first.send("Two");
  first.leave();

  const second = await load({ handler });
  await shows(second, "One", "Read.", "Two", "Read.");
  await second.send("Three");
  expect(endpoint.results()).toEqual(Array(2).fill(expect.stringContaining("The call ran")));
  expect(handler).toHaveBeenCalledTimes(2);
});

test("a chat keeps its text when the app has nearly filled the storage", async () => {
  serve();
  sessionStorage.setItem("app", "x".repeat(4_900_000));
  const first = await load();
  await first.chat().sendMessage("Look", [file("photo.png", 200_000)]);
  first.leave();
  await shows(await load(), "Look", "Done.");
});
