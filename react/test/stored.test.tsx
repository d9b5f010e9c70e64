import { screen, waitFor } from "@testing-library/react";
import { describe, expect, test, vi } from "vitest";
import { callsOf, textOf } from "../src/core/history.js";
import { approval, call, gate, pause, say } from "./endpoint.js";
import { Action, click, open, shows, texts } from "./page.js";
import { asked, replied, serveChats, stored, toApprove, waiting } from "./stored-endpoint.js";

const chats = { chats: true, chatId: null };

describe("a turn", () => {
  test("posts only the newest message, or the step that has the answers", async () => {
    const nextStep = [{ type: "finish-step" }, { type: "start-step" }];
    const endpoint = serveChats({ turn: [[say("One")], [say("First"), nextStep, call("act")]] });
    const page = open(<Action />, chats);
    await page.send("A");
    await page.send("B");
    expect(endpoint.posted("turn").map(({ messages }) => messages)).toMatchObject([
      [{ parts: [{ text: "A" }] }],
      [{ parts: [{ text: "B" }] }],
      [{ role: "assistant", parts: [{ type: "step-start" }, { output: "done" }] }],
    ]);
    expect(new Set(endpoint.bodies.map(({ id }) => id)).size).toBe(1);
  });

  test.each([
    [204, 1, "ready"],
    [200, 0, "error"],
  ])(
    "whose claim gets a %i that is labelled as HTML runs its call %i times",
    async (status, runs, end) => {
      const claim = [new Response(null, { status, headers: { "content-type": "text/html" } })];
      serveChats({ turn: [[call("act")]], claim });
      const handler = vi.fn();
      const page = open(<Action handler={handler} />, chats);
      await page.send("A");
      await page.reach(end as "ready" | "error");
      expect(handler).toHaveBeenCalledTimes(runs);
    },
  );

  test("is retried with the same request, and runs no handler again", async () => {
    const broken = [say("Half"), { type: "error", errorText: "It broke." }];
    const endpoint = serveChats({ turn: [[call("act")], 500, broken] });
    const handler = vi.fn();
    const page = open(<Action handler={handler} />, chats);
    await page.send("A");
    await page.chat().retry();
    await page.chat().retry();
    await shows(page, "A", "Done.");
    expect(handler).toHaveBeenCalledOnce();
    expect(endpoint.posted("turn")[3]).toEqual(endpoint.posted("turn")[1]);
  });

  test("in place of an answer brings the results so far, or goes alone if they are stale", async () => {
    const calls = [call("act"), call("pick"), approval("s", "refund", {})];
    const endpoint = serveChats({ turn: [calls, 409] });
    const pick = <Action key="pick" name="pick" renderAndWait={() => null} />;
    const page = open([<Action key="act" />, pick], chats);
    void page.send("A");
    await page.reach("waiting");
    await page.send("B");
    const [, first, second] = endpoint.posted("turn");
    expect(callsOf(first?.messages[0])).toMatchObject([
      { output: "done" },
      { output: { reason: "User cancelled." } },
      { state: "output-denied" },
    ]);
    expect(second?.messages).toEqual([first?.messages[1]]);
    await page.reach("ready");
  });

  test("is made of a reason whose question was answered in another tab", async () => {
    const get = [stored(asked("u", "A"), replied("r", "Refunded"))];
    serveChats({ turn: [[approval("s", "refund", {})], 409], get });
    const page = open(null, chats);
    void page.send("A");
    await page.reach("waiting");
    await page.send("Not that one");
    await shows(page, "A", "Refunded", "Not that one", "Done.");
  });

  test("brings the messages that did not get through, until they have", async () => {
    const endpoint = serveChats({ turn: [[say("One")], 429, 500] });
    const page = open(null, chats);
    for (const text of "ABCDE") await page.send(text);
    const posted = endpoint.posted("turn").map((it) => [it.messages.map(textOf), it.undelivered]);
    expect(posted.slice(2)).toEqual([
      [["B", "C"], 1],
      [["B", "C", "D"], 2],
      [["E"], undefined],
    ]);
  });

  test("does not bring a message that was refused for what it holds", async () => {
    const endpoint = serveChats({ turn: [400] });
    const page = open(null, chats);
    await page.send("A");
    await page.send("B");
    expect(endpoint.posted("turn")[1]?.messages.map(textOf)).toEqual(["B"]);
  });

  test("that was answered in another tab shows what became of it", async () => {
    const get = [stored(asked("u", "A"), replied("r", "Refunded"))];
    serveChats({ turn: [[approval("s", "refund", {})], 409], get });
    const page = open(null, chats);
    void page.send("A");
    await click("Confirm");
    await shows(page, "A", "Refunded");
    expect(page.chat().error).toBeUndefined();
  });

  test("arrives, and is not stopped, though the user leaves at once", async () => {
    const endpoint = serveChats({ turn: [[call("act")]] });
    const handler = vi.fn();
    const page = open(<Action handler={handler} />, chats);
    void page.send("A");
    page.chat().newChat();
    await waitFor(() => expect(endpoint.bodies).toHaveLength(1));
    await pause();
    expect(endpoint.bodies).toMatchObject([{ messages: [{ parts: [{ text: "A" }] }] }]);
    expect(handler).not.toHaveBeenCalled();
    expect(texts(page)).toEqual([]);
  });

  test("gets the result of a handler that was running when the user left", async () => {
    const endpoint = serveChats({ turn: [[call("act")]] });
    const slow = gate<string>();
    const handler = vi.fn(() => slow);
    const page = open(<Action handler={handler} />, chats);
    void page.send("A");
    await waitFor(() => expect(handler).toHaveBeenCalled());
    page.chat().newChat();
    slow.open("saved");
    await waitFor(() => expect(endpoint.posted("turn")).toHaveLength(2));
    const [first, second] = endpoint.posted("turn");
    expect(second?.id).toBe(first?.id);
    expect(callsOf(second?.messages[0])).toMatchObject([{ output: "saved" }]);
    await pause();
    expect(texts(page)).toEqual([]);
  });

  test("uploads a file once, though its message is edited and its reply regenerated", async () => {
    const file = { type: "file", mediaType: "a/b", url: "data:a/b;base64,aGk=" } as const;
    const copy = gate<object>();
    const endpoint = serveChats({ get: [copy] });
    const page = open(null, chats);
    await page.chat().sendMessage("A", [file]);
    const id = endpoint.bodies[0]?.id as string;
    copy.open(stored(asked(id, "A", { ...file, url: "pilot-file:1" }), replied("r", "Stored")));
    await shows(page, "A", "Stored");
    await page.chat().regenerate();
    await page.chat().edit(id, "B");
    expect(endpoint.posted("turn").slice(1)).toMatchObject([
      { trigger: "regenerate-message", messageId: "r", messages: [{ id }] },
      { trigger: "submit-message", messages: [{ id, parts: [{}, { text: "B" }] }] },
    ]);
    expect(JSON.stringify(endpoint.bodies).split(file.url)).toHaveLength(2);
    expect(page.chat().messages[0]?.parts[0]).toEqual(file);
  });
});

describe("Stop", () => {
  test("is repeated until it comes after the turn, and names its own message", async () => {
    const late = gate<object>();
    const endpoint = serveChats({ turn: [late], stop: [404] });
    const page = open(null, chats);
    void page.send("A");
    page.chat().stop();
    const next = page.send("B");
    await waitFor(() => expect(endpoint.posted("stop")).toHaveLength(1));
    late.open([say("Unwanted"), gate()]);
    await next;
    await waitFor(() => expect(endpoint.posted("stop").length).toBeGreaterThan(1));
    const stopped = new Set(endpoint.posted("stop").map(({ messageId }) => messageId));
    expect([...stopped]).toEqual([endpoint.bodies[0]?.messages[0]?.id]);
    await shows(page, "A", "B", "Done.");
  });

  test("does not wait for the handler that was running, whose result follows", async () => {
    const endpoint = serveChats({ turn: [[call("act")]] });
    const slow = gate<string>();
    const handler = vi.fn(() => slow);
    const page = open(<Action handler={handler} />, chats);
    void page.send();
    await waitFor(() => expect(handler).toHaveBeenCalled());
    page.chat().stop();
    await waitFor(() => expect(endpoint.posted("stop")).toHaveLength(1));
    slow.open("saved");
    await waitFor(() => expect(endpoint.posted("results")).toHaveLength(1));
    expect(callsOf(endpoint.posted("results")[0]?.messages[0])).toMatchObject([
      { output: "saved" },
    ]);
  });

  test("that is refused says so, and can be retried", async () => {
    const endpoint = serveChats({ turn: [[say("So"), gate()]], stop: [500] });
    const page = open(null, chats);
    void page.send();
    await page.reach("streaming");
    page.chat().stop();
    await page.reach("error");
    await page.chat().retry();
    expect(endpoint.posted("stop")).toHaveLength(2);
    await page.reach("ready");
  });
});

describe("opening a chat", () => {
  test("asks for its approval again, and does not run a browser call that had started", async () => {
    const endpoint = serveChats({
      get: [{ ...stored(asked("u", "A"), replied("r", waiting, toApprove)), started: ["b"] }],
    });
    const handler = vi.fn();
    open(<Action handler={handler} />, { chats: true, chatId: "c" });
    await screen.findByRole("group");
    expect(endpoint.posted("turn")).toEqual([]);
    await click("Confirm");
    await waitFor(() => expect(endpoint.posted("turn")).toHaveLength(1));
    expect(callsOf(endpoint.posted("turn")[0]?.messages[0])).toMatchObject([
      { state: "output-error" },
      { approval: { id: "yes?", approved: true } },
    ]);
    expect(handler).not.toHaveBeenCalled();
  });

  test("that failed offers Retry, which posts the user's message again", async () => {
    const failed = { ...stored(asked("u", "A"), replied("r", "Half")), error: "It broke." };
    const endpoint = serveChats({ get: [500, failed] });
    const page = open(null, { chats: true, chatId: "c" });
    await page.reach("error");
    await page.chat().retry();
    await waitFor(() => expect(page.chat().error?.message).toBe("It broke."));
    await page.chat().retry();
    await shows(page, "A", "Done.");
    expect(endpoint.posted("turn")).toMatchObject([{ id: "c", messages: [{ id: "u" }] }]);
  });

  test("is not undone by a slow answer about the one before", async () => {
    const slow = gate<object>();
    const endpoint = serveChats({ get: [slow, stored(asked("u", "Second"))] });
    const page = open(null, { chats: true, chatId: "first" });
    await waitFor(() => expect(endpoint.bodies).toHaveLength(1));
    page.setProps({ chatId: "second" });
    await shows(page, "Second");
    slow.open(stored(asked("u", "First"), replied("r", toApprove)));
    await pause();
    expect(texts(page)).toEqual(["Second"]);
    expect(screen.queryByRole("group")).toBeNull();
  });

  test("puts a message that is sent meanwhile after its history", async () => {
    const slow = gate<object>();
    serveChats({ get: [slow] });
    const page = open(null, { chats: true, chatId: "c" });
    void page.send("New");
    slow.open(stored(asked("u", "Old")));
    await shows(page, "Old", "New", "Done.");
  });

  test("keeps the message whose version is switched, however long that branch is", async () => {
    const first = [asked("u0", "Start"), asked("u1", "A")];
    const branches = { r1: { index: 0, count: 2 } };
    serveChats({
      get: [
        stored(...first, replied("r2", "New")),
        { ...stored(asked("u1", "A"), replied("r1", "Old")), branches, next: "1" },
      ],
      branch: [{ ...stored(asked("u2", "B")), next: "3" }],
    });
    const page = open(null, { chats: true, chatId: "c" });
    await shows(page, "Start", "A", "New");
    await page.chat().switchBranch("r2", 0);
    await shows(page, "Start", "A", "Old", "B");
    expect(page.chat()).toMatchObject({ branches, loadEarlier: undefined });
  });

  test("loads earlier messages when asked", async () => {
    const newest = { ...stored(asked("u2", "B")), next: "1" };
    const endpoint = serveChats({ get: [newest, stored(asked("u1", "A"))] });
    const page = open(null, { chats: true, chatId: "c" });
    await shows(page, "B");
    await page.chat().loadEarlier?.();
    await shows(page, "A", "B");
    expect(endpoint.bodies[1]?.cursor).toBe("1");
    expect(page.chat().loadEarlier).toBeUndefined();
  });
});

describe("the chat's id", () => {
  test("is reported with the first message, remembered, and forgotten once the chat is gone", async () => {
    const endpoint = serveChats({ get: [404] });
    const onChatIdChange = vi.fn();
    const first = open(null, { chats: true, onChatIdChange });
    await first.send();
    const id = endpoint.bodies[0]?.id;
    expect(onChatIdChange.mock.calls).toEqual([[id]]);
    first.unmount();

    const second = open(null, { chats: true });
    await waitFor(() => expect(endpoint.posted("get")).toMatchObject([{ id }]));
    await second.send();
    expect(endpoint.posted("turn")[1]?.id).not.toBe(id);
  });

  test("that the app chose names a chat that is not stored yet", async () => {
    const endpoint = serveChats({ get: [404] });
    await open(null, { chats: true, chatId: "ticket-42" }).send();
    expect(endpoint.posted("turn")).toMatchObject([{ id: "ticket-42" }]);
  });

  test("survives an app that learns of its user after mounting", async () => {
    serveChats({ get: [401, stored(asked("u", "Mine"))] });
    const first = open(null, { chats: true, user: "ada" });
    await first.send();
    first.unmount();
    const page = open(null, { chats: true, user: null });
    await page.reach("error");
    page.setProps({ user: "ada" });
    await shows(page, "Mine");
  });
});
