import { screen, waitFor } from "@testing-library/react";
import type { UIMessage } from "ai";
import { useEffect, useState } from "react";
import { describe, expect, test, vi } from "vitest";
import { textOf } from "../src/core/history.js";
import { Pilot, PilotChatView } from "../src/index.js";
import { approval, gate, pause, say, serve } from "./endpoint.js";
import { click, open, user } from "./page.js";
import { asked, replied, serveChats, stored, summary } from "./stored-endpoint.js";

const box = () => screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Message" });
const log = () => screen.getByRole("log").textContent;
const everything = () => document.querySelector(".pilot-body")?.textContent;

describe("the list of chats", () => {
  test("says that it is loading, that it failed, and that it is empty", async () => {
    const slow = gate<number>();
    serveChats({ list: [slow] });
    open(<PilotChatView />, { chats: true });
    await click("Chats");
    await screen.findByText("Loading…");
    slow.open(503);
    await screen.findByRole("alert");
    expect(screen.queryByText("No chats yet.")).toBeNull();
    await click("Retry");
    await screen.findByText("No chats yet.");
  });

  test("keeps a title that could not be saved, and a chat that could not be deleted", async () => {
    serveChats({ list: [{ chats: [summary("a", "<b>$&</b>")] }], rename: [503], delete: [503] });
    open(<PilotChatView />, { chats: true });
    await click("Chats");
    await click("Rename <b>$&</b>");
    const title = await screen.findByRole<HTMLInputElement>("textbox", { name: "Title" });
    await user.type(title, "!{Enter}");
    await screen.findByRole("alert");
    expect(title.value).toContain("!");
    await click("Cancel");
    await click("Delete <b>$&</b>");
    await click("Delete");
    await pause();
    expect(screen.getByRole("listitem").textContent).toContain("Delete “<b>$&</b>”?");
  });

  test("does not get a deleted chat back from a slow page", async () => {
    const both = { chats: [summary("a"), summary("b")] };
    const slow = gate<object>();
    const endpoint = serveChats({ list: [both, slow] });
    open(<PilotChatView />, { chats: true });
    await click("Chats");
    await click("Delete a");
    document.dispatchEvent(new Event("visibilitychange"));
    await waitFor(() => expect(endpoint.posted("list")).toHaveLength(2));
    await click("Delete");
    await pause();
    slow.open(both);
    await pause();
    await waitFor(() => expect(screen.getAllByRole("listitem")).toHaveLength(1));
  });
});

describe("when the user changes", () => {
  async function adasPage() {
    const slow = gate<object>();
    const endpoint = serveChats({
      list: [{ chats: [summary("a", "Secret title")] }, slow],
      turn: [[say("Secret reply"), approval("s", "secret_tool", {})]],
    });
    const page = open(<PilotChatView />, { chats: true, user: "ada" });
    await click("Chats");
    await screen.findByText("Secret title");
    await click("Back to the conversation");
    await user.type(await screen.findByRole("textbox"), "Secret draft");
    const picker = document.querySelector("input[type=file]") as HTMLInputElement;
    await user.upload(picker, new File(["hi"], "Secret.pdf"));
    await screen.findByText("Secret.pdf");
    void page.send("Secret question");
    await screen.findByRole("group");
    return { endpoint, page, slow };
  }

  test.each(["the user prop", "the endpoint"])("%s clears all of the last one", async (told) => {
    const { endpoint, page, slow } = await adasPage();
    const id = endpoint.posted("turn")[0]?.id as string;
    document.dispatchEvent(new Event("visibilitychange"));
    await waitFor(() => expect(endpoint.posted("list")).toHaveLength(2));
    endpoint.owner = "bob";
    if (told === "the user prop") page.setProps({ user: "bob" });
    else await click("Confirm");

    await waitFor(() => expect(everything()).not.toContain("Secret"));
    expect(screen.queryByRole("group")).toBeNull();
    expect(box().value).toBe("");
    expect(JSON.stringify([{ ...localStorage }, { ...sessionStorage }])).not.toContain(id);
    slow.open({ chats: [summary("a", "Secret title")] });
    await click("Chats");
    await screen.findByText("No chats yet.");
    expect(endpoint.posted("turn").filter(({ owner }) => owner !== "ada")).toEqual([]);
  });

  test("a message on its way is not sent with the next user's headers", async () => {
    const endpoint = serveChats();
    const token = gate<HeadersInit>();
    const headers = vi.fn(() => token);
    const page = open(null, { chats: true, user: "ada", headers });
    void page.send("Secret");
    await waitFor(() => expect(headers).toHaveBeenCalled());
    page.setProps({ user: "bob" });
    token.open({ authorization: "bob" });
    await pause();
    expect(endpoint.bodies).toEqual([]);
  });

  test("a chat that the page keeps is dropped, and is not saved as the next user's", async () => {
    serve([say("Secret"), gate()]);
    const page = open(<PilotChatView />, { user: "ada", initialMessages: [asked("u", "Secret")] });
    void page.send();
    await page.reach("streaming");
    const onMessagesChange = vi.fn();
    page.setProps({ user: "bob", onMessagesChange });
    await pause();
    expect(log()).not.toContain("Secret");
    expect(onMessagesChange).not.toHaveBeenCalled();
  });
});

describe("a chat that the page keeps", () => {
  test("is saved under its id, and switching loses nothing and remounts nothing", async () => {
    serve([say("First reply")], [say("So far"), gate()]);
    const saved = new Map<string | null, UIMessage[]>();
    const mounted = vi.fn();
    let show!: (id: string | null) => void;
    function Child() {
      useEffect(() => void mounted(), []);
      return <PilotChatView />;
    }
    function App() {
      const [id, setId] = useState<string | null>(null);
      show = setId;
      return (
        <Pilot
          chatId={id}
          onChatIdChange={setId}
          initialMessages={saved.get(id)}
          onMessagesChange={(messages, chatId) => saved.set(chatId, messages)}
        >
          <Child />
        </Pilot>
      );
    }
    open(<App />);
    mounted.mockClear();
    await user.type(box(), "One{Enter}");
    await screen.findByRole("button", { name: "Send" });
    await screen.findByText("First reply");
    await click("New chat");
    await user.type(box(), "Two{Enter}");
    await screen.findByText("So far");
    show([...saved.keys()][0] as string);
    await screen.findByText("First reply");
    expect([...saved.values()].map((messages) => messages.map(textOf))).toEqual([
      ["One", "First reply"],
      ["Two", "So far"],
    ]);
    expect(mounted).not.toHaveBeenCalled();
  });

  test("is emptied by New chat, if the app does not tell chats apart", async () => {
    const onMessagesChange = vi.fn();
    open(<PilotChatView />, { initialMessages: [asked("u", "Old")], onMessagesChange });
    await click("New chat");
    expect(onMessagesChange.mock.lastCall?.[0]).toEqual([]);
  });

  test("replaces what follows an edit, and a reply that is regenerated", async () => {
    const endpoint = serve([say("Edited reply")], [say("Another")]);
    const initialMessages = [
      asked("u", "A"),
      replied("r", "B"),
      asked("v", "C"),
      replied("s", "D"),
    ];
    const page = open(<PilotChatView />, { initialMessages });
    expect(screen.getAllByRole("button", { name: "Regenerate" })).toHaveLength(1);
    await user.click(screen.getAllByRole("button", { name: "Edit" })[0] as HTMLElement);
    await user.type(await screen.findByRole("textbox", { name: "Edited text" }), "!{Enter}");
    await screen.findByText("Edited reply");
    await page.reach("ready");
    await click("Regenerate");
    await screen.findByText("Another");
    expect(endpoint.bodies.map(({ messages }) => messages.map(textOf))).toEqual([["A!"], ["A!"]]);
    expect(log()).toBe("You:A!Assistant:Another");
  });
});

test("a stored file is fetched once, and only when it is asked for", async () => {
  const file = { type: "file", mediaType: "a/b", filename: "a.pdf", url: "pilot-file:1" } as const;
  const endpoint = serveChats({
    get: [stored(asked("u", "A", file))],
    file: [503, { url: "data:a/b;base64,aGk=" }],
  });
  const saving = vi.spyOn(HTMLAnchorElement.prototype, "click").mockImplementation(() => {});
  const page = open(<PilotChatView />, { chats: true, chatId: "c" });
  await screen.findByText("a.pdf");
  expect(endpoint.posted("file")).toEqual([]);
  await click("a.pdf");
  await click("a.pdf could not be read.");
  await waitFor(() => expect(saving.mock.contexts).toMatchObject([{ download: "a.pdf" }]));
  expect(await page.chat().readFile(file.url)).toBe("data:a/b;base64,aGk=");
  expect(endpoint.posted("file")).toHaveLength(2);
});
