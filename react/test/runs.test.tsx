import { screen, waitFor } from "@testing-library/react";
import { describe, expect, test, vi } from "vitest";
import { callsOf, textOf } from "../src/core/history.js";
import { sentenceOf } from "../src/core/outcomes.js";
import { call, gate, pause, say } from "./endpoint.js";
import { Action, click, open, shows, texts } from "./page.js";
import { asked, replied, serveChats, stored, toApprove, waiting } from "./stored-endpoint.js";

const opened = { chats: true, chatId: "c" };
const question = asked("u", "A");
const running = { ...stored(question), running: true };
const atCall = stored(question, replied("r", waiting));
const start = { type: "start", messageId: "r" };
const lost = () => new TypeError("network error");

/** A page whose last run failed. Retry posts `question` again, so the test knows its id. */
async function aboutToPost(script: Parameters<typeof serveChats>[0], children = <Action />) {
  const get = [{ ...stored(question), error: "Failed." }, ...(script?.get ?? [])];
  const endpoint = serveChats({ ...script, get });
  const page = open(children, opened);
  await page.reach("error");
  return { endpoint, page };
}

function setHidden(hidden: boolean) {
  vi.spyOn(document, "hidden", "get").mockReturnValue(hidden);
  document.dispatchEvent(new Event("visibilitychange"));
}

describe("a lost connection", () => {
  test.each([500, 502, 504])("is also a proxy's own %i", async (status) => {
    serveChats({ turn: [new Response("The endpoint is down.", { status }), [say("Back")]] });
    const page = open(null, { chats: true, chatId: null });
    await page.send("A");
    await shows(page, "A", "Back");
  });

  test("before the answer repeats the same request, and says that it is reconnecting", async () => {
    const late = gate<object>();
    const endpoint = serveChats({ turn: [lost(), 503, late] });
    const page = open(null, { chats: true, chatId: null });
    const sent = page.send("A");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(3));
    expect(page.chat()).toMatchObject({ isReconnecting: true, error: undefined });
    late.open([say("Back")]);
    await sent;
    await shows(page, "A", "Back");
    expect(page.chat().isReconnecting).toBe(false);
    expect(endpoint.bodies[2]).toMatchObject({ messages: endpoint.bodies[0]?.messages });
  });

  test("in mid-reply keeps what was read until the stream has caught up", async () => {
    const [drop, rest] = [gate(), gate()];
    const again = [
      start,
      { type: "text-start", id: "t" },
      { type: "text-delta", id: "t", delta: "One" },
    ];
    const { page, endpoint } = await aboutToPost({
      turn: [[start, say("One two"), drop, lost()]],
      get: [running, stored(question, replied("r", "One two three"))],
      follow: [[again, rest, { type: "text-delta", id: "t", delta: " two three" }]],
    });
    const turn = page.chat().retry();
    await shows(page, "A", "One two");
    drop.open();
    await waitFor(() => expect(endpoint.posted("follow")).toHaveLength(1));
    await pause();
    expect([texts(page), page.chat().isReconnecting]).toEqual([["A", "One two"], true]);
    rest.open();
    await turn;
    await shows(page, "A", "One two three");
    expect(endpoint.posted("turn")).toHaveLength(1);
  });

  test("is noticed when the stream only falls silent", async () => {
    const { page } = await aboutToPost({
      turn: [[start, say("One"), gate()]],
      get: [stored(question, replied("r", "One two"))],
    });
    vi.useFakeTimers({ shouldAdvanceTime: true });
    void page.chat().retry();
    await shows(page, "A", "One");
    await vi.advanceTimersByTimeAsync(25_000);
    await shows(page, "A", "One two");
  });

  test("is an error in the end, and Retry still has the message", async () => {
    vi.useFakeTimers({ shouldAdvanceTime: true });
    const endpoint = serveChats({ turn: Array.from({ length: 13 }, lost) });
    const page = open(null, { chats: true, chatId: null });
    void page.send("A");
    await waitFor(() => expect(page.chat().isReconnecting).toBe(true));
    while (page.chat().status !== "error") {
      await vi.advanceTimersByTimeAsync(10_000);
      await pause();
    }
    expect(endpoint.bodies).toHaveLength(13);
    await page.chat().retry();
    await shows(page, "A", "Done.");
  });

  test("to a worker that died goes on by itself, but only once", async () => {
    const died = { ...stored(question), error: "The server stopped." };
    const { page, endpoint } = await aboutToPost({ turn: [[lost()], [lost()]], get: [died, died] });
    await page.chat().retry();
    await waitFor(() => expect(page.chat().error?.message).toBe("The server stopped."));
    expect(endpoint.posted("turn")).toHaveLength(2);
  });

  test("waits for the user if a tool may have taken effect", async () => {
    const cut = { ...waiting, state: "output-error", errorText: sentenceOf("interrupted") };
    const died = { ...stored(question, replied("r", cut)), error: "The server stopped." };
    const { page, endpoint } = await aboutToPost({ turn: [[lost()]], get: [died] });
    await page.chat().retry();
    await waitFor(() => expect(page.chat().error?.message).toBe("The server stopped."));
    expect(endpoint.posted("turn")).toHaveLength(1);
  });

  test("does not lose a message whose user has gone to another chat", async () => {
    const endpoint = serveChats({ turn: [lost(), lost()] });
    const page = open(null, { chats: true, chatId: null });
    void page.send("A");
    await waitFor(() => expect(page.chat().isReconnecting).toBe(true));
    page.chat().newChat();
    await waitFor(() => expect(endpoint.bodies).toHaveLength(3));
    expect(endpoint.bodies[2]).toEqual({ ...endpoint.bodies[0] });
    expect(page.chat()).toMatchObject({ messages: [], isReconnecting: false });
  });

  test("does not lose a Stop, nor a message that was stopped before it arrived", async () => {
    const endpoint = serveChats({
      turn: [lost()],
      stop: [lost()],
      get: [stored(question), stored(question)],
    });
    const page = open(null, opened);
    void page.send("B");
    await waitFor(() => expect(page.chat().isReconnecting).toBe(true), { interval: 5 });
    page.chat().stop();
    await waitFor(() => expect(endpoint.posted("get")).toHaveLength(2));
    await pause();
    await page.send("C");
    expect(endpoint.posted("stop")).toHaveLength(2);
    expect(endpoint.posted("turn").at(-1)?.messages.map(textOf)).toEqual(["B", "C"]);
  });
});

describe("Stop", () => {
  test("that is retried does not wait for the turn that waits for it", async () => {
    const endpoint = serveChats({ turn: [[say("So"), gate()]], stop: [lost()] });
    const page = open(null, { chats: true, chatId: null });
    void page.send("A");
    await page.reach("streaming");
    page.chat().stop();
    await page.chat().regenerate();
    await shows(page, "A", "Done.");
    expect(endpoint.posted("stop")).toHaveLength(2);
  });

  test("stays under way while an approved tool finishes", async () => {
    const stopped = gate<number>();
    const paid = { ...toApprove, state: "output-available", output: "Paid." };
    const endpoint = serveChats({
      get: [stored(question, replied("r", toApprove)), stored(question, replied("r", paid))],
      turn: [[gate()]],
      stop: [stopped],
    });
    const page = open(null, opened);
    await click("Confirm");
    await waitFor(() => expect(endpoint.posted("turn")).toHaveLength(1));
    page.chat().stop();
    await waitFor(() => expect(endpoint.posted("stop")).toHaveLength(1));
    expect(page.chat().isLoading).toBe(true);
    expect(callsOf(page.chat().messages[1])).toMatchObject([{ state: "approval-responded" }]);
    stopped.open(204);
    await page.reach("ready");
    expect(callsOf(page.chat().messages[1])).toMatchObject([{ output: "Paid." }]);
  });
});

describe("a browser call", () => {
  test("runs only once its claim is granted, and a repeated claim is the same claim", async () => {
    const granted = gate<number>();
    const endpoint = serveChats({ turn: [[call("act")]], claim: [lost(), granted] });
    const handler = vi.fn();
    const page = open(<Action handler={handler} />, { chats: true, chatId: null });
    const sent = page.send();
    await waitFor(() => expect(endpoint.posted("claim")).toHaveLength(2));
    expect(handler).not.toHaveBeenCalled();
    granted.open(204);
    await sent;
    expect(handler).toHaveBeenCalledOnce();
    expect(endpoint.posted("claim")[1]).toEqual(endpoint.posted("claim")[0]);
  });

  test("that another tab has claimed is watched", async () => {
    const elsewhere = { ...atCall, started: ["b"], elsewhere: true };
    const done = stored(question, replied("r", "Added"));
    const endpoint = serveChats({ get: [atCall, elsewhere, done], claim: [409] });
    const handler = vi.fn();
    const page = open(<Action handler={handler} />, opened);
    await shows(page, "A", "Added");
    expect(handler).not.toHaveBeenCalled();
    expect(endpoint.posted("turn")).toEqual([]);
  });

  test("that nobody has started is taken over, though its component mounts late", async () => {
    const endpoint = serveChats({ get: [running, atCall], follow: [[start, call("act")]] });
    const handler = vi.fn();
    const page = open(null, opened);
    await waitFor(() => expect(endpoint.posted("get")).toHaveLength(2));
    await pause();
    page.show(<Action handler={handler} />);
    await shows(page, "A", "Done.");
    expect(handler).toHaveBeenCalledOnce();
  });

  test("is left waiting by a page that has no such tool", async () => {
    vi.useFakeTimers({ shouldAdvanceTime: true });
    const endpoint = serveChats({ get: [atCall] });
    const page = open(null, opened);
    await page.reach("submitted");
    await vi.advanceTimersByTimeAsync(6000);
    await page.reach("ready");
    expect(callsOf(page.chat().messages[1])).toMatchObject([{ errorText: sentenceOf("not_run") }]);
    expect(endpoint.bodies).toHaveLength(1);
  });
});

describe("a tab", () => {
  test("that is hidden holds no connection and runs nothing, until it is shown", async () => {
    const endpoint = serveChats({ get: [running, atCall], follow: [[start, say("So"), gate()]] });
    const fetched = vi.spyOn(globalThis, "fetch");
    const handler = vi.fn();
    const page = open(<Action handler={handler} />, opened);
    await shows(page, "A", "So");
    setHidden(true);
    await pause();
    expect(fetched.mock.lastCall?.[1]?.signal?.aborted).toBe(true);
    expect(endpoint.bodies).toHaveLength(2);
    setHidden(false);
    await waitFor(() => expect(handler).toHaveBeenCalledOnce());
  });

  test("drops an error that another has got over", async () => {
    const failed = { ...stored(question), error: "Failed." };
    const { page, endpoint } = await aboutToPost({
      get: [failed, stored(question, replied("r", "Fine"))],
    });
    setHidden(false);
    await waitFor(() => expect(endpoint.posted("get")).toHaveLength(2));
    await pause();
    expect(page.chat().status).toBe("error");
    setHidden(false);
    await shows(page, "A", "Fine");
    expect(page.chat().error).toBeUndefined();
  });

  test("keeps its question open until it has been answered elsewhere", async () => {
    const asking = stored(question, replied("r", toApprove));
    const endpoint = serveChats({
      get: [asking, asking, stored(question, replied("r", "Refunded"))],
    });
    const page = open(null, opened);
    const dialog = await screen.findByRole("group");
    setHidden(false);
    await waitFor(() => expect(endpoint.posted("get")).toHaveLength(2));
    await pause();
    expect(screen.getByRole("group")).toBe(dialog);
    setHidden(false);
    await shows(page, "A", "Refunded");
    expect(screen.queryByRole("group")).toBeNull();
    expect(endpoint.posted("turn")).toEqual([]);
  });
});
