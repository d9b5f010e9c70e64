import type { UIMessage } from "ai";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { Chat, type ChatOptions } from "../src/core/chat.js";
import type { Tool } from "../src/core/offer.js";
import { sentenceOf } from "../src/core/outcomes.js";
import { approval, call, envelope, gate, pause, say, serve, serverCall } from "./endpoint.js";

function chatWith(tool: Partial<Tool> = {}, options: ChatOptions = {}) {
  const chat = new Chat(options, async () => {});
  const handler = vi.fn(tool.handler ?? (() => "done"));
  const act = { name: "act", description: "Does it.", parameters: z.object({}), ...tool, handler };
  chat.registry.add({ kind: "action", name: "act", tools: () => [act] });
  const question = () =>
    vi.waitFor(() => {
      const prompt = chat.prompt.get();
      if (prompt?.kind !== "confirm") throw new Error("Nothing is being asked.");
      return prompt.props.get();
    });
  return { chat, handler, question, now: chat.snapshot.get };
}

const down = () => envelope(502, { kind: "provider", message: "The provider is unreachable." });

describe("a request", () => {
  test("carries the chat's id, the trigger, the model and fresh headers", async () => {
    const endpoint = serve([call("act")]);
    let token = 0;
    const headers = async () => ({ authorization: `Bearer ${++token}` });
    const { chat } = chatWith({}, { apiUrl: "/pilot", model: "a/b", headers });
    await chat.sendMessage("Hi");

    const id = endpoint.bodies[0]?.id;
    expect(id).toBeTruthy();
    expect(endpoint.bodies[1]).toMatchObject({ id, trigger: "submit-message", model: "a/b" });
    expect(endpoint.requests).toMatchObject([
      { url: "/pilot", headers: { authorization: "Bearer 1" } },
      { url: "/pilot", headers: { authorization: "Bearer 2" } },
    ]);
  });

  test("hands back the endpoint's metadata and state digests, in one message a turn", async () => {
    const digest = { type: "data-pilot-state", data: { todos: "abc" } } as const;
    const metadata = { traceparent: "00-1" };
    const endpoint = serve([
      digest,
      { type: "message-metadata", messageMetadata: metadata },
      call("act"),
    ]);
    const { chat, now } = chatWith();
    await chat.sendMessage("Hi");

    expect(endpoint.bodies[1]?.messages[1]).toMatchObject({ metadata });
    expect(endpoint.bodies[1]?.messages[1]?.parts).toContainEqual(digest);
    expect(now().messages.map(({ role }) => role)).toEqual(["user", "assistant"]);
  });

  test("closes plain objects and leaves records open", async () => {
    const endpoint = serve();
    const parameters = z.object({ prices: z.record(z.string(), z.number()) });
    await chatWith({ parameters }).chat.sendMessage("Hi");
    expect(endpoint.bodies[0]?.tools.act?.inputSchema).toMatchObject({
      additionalProperties: false,
      properties: { prices: { additionalProperties: { type: "number" } } },
    });
  });

  test("is not sent for a blank message", async () => {
    const endpoint = serve();
    await chatWith().chat.sendMessage(" \n");
    expect(endpoint.bodies).toEqual([]);
  });

  test("waits until every call of the step is settled", async () => {
    const endpoint = serve([call("inspect_context"), call("act"), approval("s", "refund", {})]);
    const { chat, question } = chatWith({ mutating: true });
    const turn = chat.sendMessage("Hi");
    (await question()).approve();
    await pause();
    expect(endpoint.bodies).toHaveLength(1);
    (await question()).approve();
    await turn;
    expect(endpoint.calls().map(({ state }) => state)).toEqual([
      "output-available",
      "output-available",
      "approval-responded",
    ]);
  });

  test("does not follow a step that the server ran alone", async () => {
    const endpoint = serve([
      serverCall("s", "act", {}),
      { type: "tool-output-available", toolCallId: "s", output: 1 },
    ]);
    const { chat, handler } = chatWith();
    await chat.sendMessage("Hi");
    expect(handler).not.toHaveBeenCalled();
    expect(endpoint.bodies).toHaveLength(1);
  });
});

describe("a result", () => {
  const cycle: Record<string, unknown> = { name: "a" };
  cycle.self = cycle;
  const shared = { n: 1 };
  const unreadable = {
    get value() {
      throw new Error("no");
    },
  };

  test.each([
    ["nothing", undefined, { ok: true }],
    ["null", null, null],
    ["a cycle", cycle, { name: "a", self: "[Circular]" }],
    ["one object twice", [shared, shared], [{ n: 1 }, { n: 1 }]],
    ["a BigInt", { id: 2n ** 64n }, { id: "18446744073709551616" }],
    ["collections", new Map([["tags", new Set(["a"])]]), { tags: ["a"] }],
    ["a date", new Date(1000), "1970-01-01T00:00:01.000Z"],
    ["a function", () => 1, null],
    ["a getter that throws", unreadable, "[Not JSON: no]"],
  ])("that is %s reaches the model as JSON", async (_, result, expected) => {
    const endpoint = serve([call("act")]);
    const { chat, now } = chatWith({ handler: () => result });
    await chat.sendMessage("Hi");
    expect(endpoint.results()).toEqual([expected]);
    expect(now().status).toBe("ready");
  });

  test.each([
    [new Error("No stock."), "No stock."],
    ["No stock.", "No stock."],
    [{ code: 7 }, '{"code":7}'],
    [new Error(), "The action failed."],
  ])("is an error when the handler throws %j", async (thrown, text) => {
    const endpoint = serve([call("act")]);
    await chatWith({ handler: () => Promise.reject(thrown) }).chat.sendMessage("Hi");
    expect(endpoint.calls()).toMatchObject([{ state: "output-error", errorText: text }]);
  });

  test("stays as it was when the app changes the object later", async () => {
    const endpoint = serve([call("act")], [call("act")]);
    const list: number[] = [];
    await chatWith({ handler: () => list.push(1) && list }).chat.sendMessage("Hi");
    expect(endpoint.results()).toEqual([[1], [1, 1]]);
  });
});

describe("a confirmation", () => {
  test("covers one call, even when its callback is kept", async () => {
    const endpoint = serve([call("act"), call("act")]);
    const { chat, handler, question } = chatWith({ mutating: true });
    const turn = chat.sendMessage("Hi");
    const first = await question();
    first.approve();
    const second = await question();
    first.approve();
    await pause();
    second.cancel();
    second.approve();
    await turn;
    expect(handler).toHaveBeenCalledOnce();
    expect(endpoint.results()).toEqual(["done", { ok: false, reason: "User declined." }]);
  });

  test("is not asked for when the arguments are wrong", async () => {
    const endpoint = serve([call("act", { percent: 200 })]);
    const parameters = z.object({ percent: z.number().max(100, "At most 100.") });
    const { chat, handler } = chatWith({ mutating: true, parameters });
    await chat.sendMessage("Hi");
    expect(handler).not.toHaveBeenCalled();
    expect(endpoint.results()).toEqual(["Invalid arguments. percent: At most 100."]);
  });

  test("shows the very values that the handler will get", async () => {
    serve([call("act")]);
    const parameters = z.object({ copies: z.number().default(3) });
    const { chat, handler, question } = chatWith({ mutating: true, parameters });
    const turn = chat.sendMessage("Hi");
    const asked = await question();
    expect(asked).toMatchObject({ name: "act", description: "Does it.", input: { copies: 3 } });
    asked.approve();
    await turn;
    expect(handler).toHaveBeenCalledWith({ copies: 3 });
  });

  test("answers each server approval by its own id", async () => {
    const endpoint = serve([approval("a", "refund", { n: 1 }), approval("b", "refund", { n: 2 })]);
    const { chat, question } = chatWith();
    const turn = chat.sendMessage("Hi");
    (await question()).approve();
    const second = await question();
    expect(second).toMatchObject({ name: "refund", input: { n: 2 } });
    second.cancel();
    await turn;
    expect(endpoint.calls().map((part) => part.approval)).toEqual([
      { id: "signed-a", approved: true },
      { id: "signed-b", approved: false },
    ]);
  });
});

describe("Stop", () => {
  test("ends the request and keeps what was said", async () => {
    const endpoint = serve([say("So far"), gate()]);
    const { chat, now } = chatWith();
    const turn = chat.sendMessage("Hi");
    await vi.waitFor(() => expect(JSON.stringify(now().messages)).toContain("So far"));
    chat.stop();
    await turn;
    expect(endpoint.requests[0]?.signal?.aborted).toBe(true);
    expect(now()).toMatchObject({ status: "ready", error: undefined });
    expect(JSON.stringify(now().messages)).toContain("So far");
  });

  test("closes the open question, and cancels the calls behind it", async () => {
    const endpoint = serve([call("act"), call("act"), approval("s", "refund", {})]);
    const { chat, handler, question } = chatWith({ mutating: true });
    void chat.sendMessage("Hi");
    const asked = await question();
    chat.stop();
    asked.approve();
    await pause();
    expect(chat.prompt.get()).toBeUndefined();
    expect(endpoint.bodies).toHaveLength(1);

    await chat.sendMessage("Never mind");
    const cancelled = { output: { ok: false, reason: "User cancelled." } };
    expect(endpoint.calls()).toMatchObject([cancelled, cancelled, { state: "output-denied" }]);
    expect(handler).not.toHaveBeenCalled();
  });

  test("leaves a late handler no request to start, but keeps its result", async () => {
    const endpoint = serve([call("act")]);
    const slow = gate<string>();
    const { chat, handler, now } = chatWith({ handler: () => slow });
    const turn = chat.sendMessage("Hi");
    await vi.waitFor(() => expect(handler).toHaveBeenCalled());
    chat.stop();
    await turn;
    slow.open("saved");
    await pause();
    expect(endpoint.bodies).toHaveLength(1);
    expect(now().status).toBe("ready");

    await chat.sendMessage("And?");
    expect(endpoint.results()).toEqual(["saved"]);
  });

  test("while the headers are being fetched sends nothing", async () => {
    const endpoint = serve();
    const token = gate<HeadersInit>();
    const { chat } = chatWith({}, { headers: () => token });
    void chat.sendMessage("Hi");
    await pause();
    chat.stop();
    token.open({});
    await pause();
    expect(endpoint.bodies).toEqual([]);
  });

  test("is part of a new chat, which a late handler cannot reach", async () => {
    const endpoint = serve([call("act")]);
    const slow = gate();
    const { chat, handler, now } = chatWith({ handler: () => slow });
    void chat.sendMessage("Hi");
    await vi.waitFor(() => expect(handler).toHaveBeenCalled());
    chat.newChat();
    slow.open();
    await pause();
    expect(now().messages).toEqual([]);
    await chat.sendMessage("Again");
    expect(endpoint.bodies[1]?.id).not.toBe(endpoint.bodies[0]?.id);
  });
});

describe("a failure", () => {
  const html = { headers: { "content-type": "text/html" } };
  const issues = [{ path: "tools.a b", message: "Not a valid name." }];

  test.each([
    [down(), "The provider is unreachable. (request r1)"],
    [envelope(400, { kind: "validation", message: "Bad name.", issues }), "Bad name. (request r1)"],
    [Response.json({ detail: "Sign in." }, { status: 401 }), "Sign in."],
    [new Response("<h1>Bad</h1>", { status: 502 }), "The assistant is not available (HTTP 502)."],
    [new Response("<html>", html), "apiUrl answered with a web page."],
    [new TypeError("Failed to fetch"), "could not be reached"],
    [[say("So"), new TypeError("network error")], "connection was lost"],
    [new Response('data: {"type":"start"}\n\n'), "connection was lost"],
    [new Response("data: {broken\n\n"), "The reply could not be read."],
    [
      [{ type: "error" as const, errorText: "Rate limit. (request r2)" }],
      "Rate limit. (request r2)",
    ],
  ])("reads as a sentence: %#", async (reply, sentence) => {
    serve(reply);
    const { chat, now } = chatWith();
    await chat.sendMessage("Hi");
    expect(now().status).toBe("error");
    expect(now().error?.message).toContain(sentence);
  });

  test("of the follow-up is retried without running the handler again", async () => {
    const endpoint = serve([call("act")], down(), [say("Half"), { type: "error", errorText: "x" }]);
    const { chat, handler, now } = chatWith();
    await chat.sendMessage("Hi");
    await chat.retry();
    await chat.retry();
    expect(handler).toHaveBeenCalledOnce();
    expect(endpoint.bodies[3]?.messages).toEqual(endpoint.bodies[1]?.messages);
    expect(now()).toMatchObject({ status: "ready", error: undefined });
  });

  test.each([
    ["in the next step", [{ type: "finish-step" }, { type: "start-step" }, ...say("Half")]],
    ["in the same step", say("Half")],
  ] as const)("%s is retried with what came with the last result", async (_, rest) => {
    const enclosure = { type: "data-pilot-enclosure", data: ["The chart"] } as const;
    const endpoint = serve([
      serverCall("s", "draw", {}),
      { type: "tool-output-available", toolCallId: "s", output: 1 },
      enclosure,
      { type: "data-pilot-state", data: {} },
      ...rest,
      { type: "error", errorText: "x" },
    ]);
    const { chat } = chatWith();
    await chat.sendMessage("Hi");
    await chat.retry();
    expect(endpoint.bodies[1]?.messages[1]?.parts.slice(1)).toMatchObject([
      { output: 1 },
      enclosure,
    ]);
  });

  test("runs no call of the broken reply until the user retries", async () => {
    const endpoint = serve([call("act"), { type: "error", errorText: "x" }]);
    const { chat, handler } = chatWith();
    await chat.sendMessage("Hi");
    expect(handler).not.toHaveBeenCalled();
    await chat.retry();
    expect(endpoint.results()).toEqual(["done"]);
  });

  test("after an approval tells the model that the tool may have run", async () => {
    const endpoint = serve([approval("s", "refund", {})], new TypeError("Failed to fetch"));
    const { chat, question } = chatWith();
    const turn = chat.sendMessage("Hi");
    (await question()).approve();
    await turn;
    await chat.sendMessage("Well?");
    expect(endpoint.results()).toEqual([sentenceOf("interrupted")]);
  });

  test("for size does not block the next message", async () => {
    const endpoint = serve(new Response("", { status: 413 }));
    const { chat } = chatWith();
    await chat.sendMessage("Huge");
    await chat.sendMessage("Small");
    expect(endpoint.bodies[1]?.messages).toMatchObject([{ parts: [{ text: "Small" }] }]);
  });
});

describe("a saved chat", () => {
  test("runs nothing when it is restored, wherever it was cut", async () => {
    const saves: UIMessage[][] = [];
    const onMessagesChange = (all: UIMessage[]) => saves.push(JSON.parse(JSON.stringify(all)));
    const first = serve([call("act"), call("act"), approval("s", "refund", {})]);
    const { chat, question } = chatWith({}, { onMessagesChange });
    const turn = chat.sendMessage("Hi");
    (await question()).approve();
    await turn;
    expect(saves.length).toBeGreaterThan(4);

    for (const initialMessages of saves) {
      const endpoint = serve();
      const restored = chatWith({}, { initialMessages });
      await restored.chat.retry();
      await restored.chat.sendMessage("I am back");
      expect(restored.handler).not.toHaveBeenCalled();
      expect(new Set(endpoint.bodies.map(({ id }) => id))).toEqual(new Set([first.bodies[0]?.id]));
      expect(endpoint.calls().filter(({ state }) => !state.startsWith("output-"))).toEqual([]);
    }
  });

  test("is written twice for a quick reply, however many tokens it has", async () => {
    serve(Array.from({ length: 100 }, () => say("word")));
    const onMessagesChange = vi.fn();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    await chatWith({}, { onMessagesChange }).chat.sendMessage("Hi");
    expect(onMessagesChange).toHaveBeenCalledTimes(2);
  });

  test("has a server tool's result at once, and the text while the reply streams", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const result = { type: "tool-output-available", toolCallId: "s", output: "Paid" } as const;
    serve([serverCall("s", "refund", {}), result, say("So far"), gate()]);
    let saved = "";
    const { chat } = chatWith({}, { onMessagesChange: (all) => (saved = JSON.stringify(all)) });
    void chat.sendMessage("Hi");
    while (!saved.includes("Paid")) await new Promise(setImmediate);
    expect(saved).not.toContain("So far");
    await vi.waitFor(() => expect(saved).toContain("So far"), { interval: 100, timeout: 10_000 });
    expect(chat.snapshot.get().status).toBe("streaming");
  });

  test("that cannot be written does not end the turn", async () => {
    serve();
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const onMessagesChange = () => {
      throw new Error("Quota exceeded");
    };
    const { chat, now } = chatWith({}, { onMessagesChange });
    await chat.sendMessage("Hi");
    expect(now().messages).toHaveLength(2);
    expect(logged).toHaveBeenCalled();
  });

  test("that is still text gets an error with the fix", () => {
    expect(() => chatWith({}, { initialMessages: "[]" as never })).toThrow(/JSON\.parse/);
  });
});
