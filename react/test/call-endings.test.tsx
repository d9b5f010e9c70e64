import { screen, waitFor } from "@testing-library/react";
import type { UIMessage } from "ai";
import { Fragment, useState } from "react";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { approvedCalls, type Call, callsOf, textOf } from "../src/core/history.js";
import { sentenceOf, stateOf } from "../src/core/outcomes.js";
import { type ConfirmProps, PilotChatView, usePilotChats, usePilotState } from "../src/index.js";
import { approval, call, envelope, gate, pause, say, serve, serverCall } from "./endpoint.js";
import { Action, click, open, shows, texts } from "./page.js";
import {
  asked,
  replied,
  serveChats,
  stored,
  summary,
  toApprove,
  waiting,
} from "./stored-endpoint.js";

const view = <PilotChatView key="chat" />;
const refund = () => approval("s", "refund", { n: 1 });
const paid = { type: "tool-output-available", toolCallId: "s", output: "Paid" } as const;
const refusal = (status: number) => envelope(status, { message: "Refused." });
const opened = { chats: true, chatId: "c" };
const atCall = stored(asked("u", "A"), replied("r", waiting));

const stateIn = (page: ReturnType<typeof open>) =>
  stateOf(callsOf(page.chat().messages[1])[0] as Call);

/** An app that saves its chat as text. */
function saving() {
  let text = "[]";
  return {
    onMessagesChange: (messages: UIMessage[]) => (text = JSON.stringify(messages)),
    read: (): UIMessage[] => JSON.parse(text),
  };
}

describe("an approval whose request is refused", () => {
  test.each([400, 401, 429])("with a %i never started", async (status) => {
    const endpoint = serve([refund()], refusal(status));
    const page = open(view);
    void page.send();
    await click("Confirm");
    await page.reach("error");
    await screen.findByText("Queued");
    await page.send("Never mind");
    expect(endpoint.calls()).toMatchObject([{ state: "output-denied" }]);
  });

  test("may still have run by an earlier request that was lost", async () => {
    const endpoint = serve([refund()], new TypeError("Failed to fetch"), refusal(401));
    const page = open(view);
    void page.send();
    await click("Confirm");
    await page.reach("error");
    await page.chat().retry();
    await screen.findByText("Interrupted");
    await page.send("Well?");
    expect(endpoint.results()).toEqual([sentenceOf("interrupted")]);
  });

  test("is asked for again after a reload", async () => {
    serve([refund()], refusal(429));
    const { onMessagesChange, read } = saving();
    const page = open(view, { onMessagesChange });
    void page.send();
    await click("Confirm");
    await page.reach("error");
    page.unmount();
    const onToolResult = vi.fn();
    serve([paid]);
    open(view, { initialMessages: read(), onToolResult });
    await click("Confirm");
    await screen.findByText("Done");
    await waitFor(() => expect(onToolResult).toHaveBeenCalledOnce());
  });

  test.each([
    ["Retry in the first runs it", false, "done"],
    ["Cancel there is final", true, "declined"],
  ])("still waits in a new tab, and %s", async (_, cancels, state) => {
    const endpoint = serve([refund()], refusal(401), cancels ? [] : [paid]);
    const { onMessagesChange, read } = saving();
    const first = open(null, { onMessagesChange });
    void first.send();
    await click("Confirm");
    await first.reach("error");
    const second = open(null, { initialMessages: read() });
    await second.reach("waiting");
    if (cancels) {
      await click("Cancel");
      await second.reach("ready");
    }
    await first.chat().retry();
    await second.reach("ready");
    await waitFor(() => expect([first, second].map(stateIn)).toEqual([state, state]));
    const approvals = endpoint.bodies.filter(({ messages }) => approvedCalls(messages)[0]);
    expect(approvals).toHaveLength(cancels ? 1 : 2);
  });
});

describe.each(["regenerate", "edit"])("in a chat that the page holds, %s", (how) => {
  const record = { ...toApprove, state: "output-available", output: "Paid", approval: undefined };
  const initialMessages = [asked("u", "A"), replied("r", record, "B")];
  const question = how === "edit" ? "Better" : "A";
  function askAgain() {
    const { onMessagesChange, read } = saving();
    const page = open(view, { initialMessages, onMessagesChange });
    const turn = how === "edit" ? page.chat().edit("u", question) : page.chat().regenerate();
    return { page, turn, read };
  }

  test.each([
    ["offline", () => new TypeError("Failed to fetch")],
    ["refused", () => refusal(401)],
    ["failed by the provider", () => [{ type: "error", errorText: "Busy." } as const]],
  ])("keeps the old reply when it is %s", async (_, failure) => {
    const endpoint = serve(failure());
    const { page, read } = askAgain();
    await page.reach("error");
    expect([texts(page), read()]).toEqual([["A", "B"], initialMessages]);
    await page.send("Well?");
    expect(endpoint.bodies[1]?.messages.map(textOf)).toEqual(["A", "B", "Well?"]);
    expect(endpoint.results()).toEqual(["Paid"]);
  });

  test("is made again by Retry", async () => {
    serve(refusal(401));
    const { page, read } = askAgain();
    await click("Retry");
    await shows(page, question, "Done.");
    await waitFor(() => expect(read().map(textOf)).toEqual([question, "Done."]));
    expect(read()[0]).toHaveProperty("metadata.pilotReplaced.length", 1);
  });

  test("keeps the old reply for a reload or a Stop before the new one begins", async () => {
    const endpoint = serve([gate()]);
    const { page, read } = askAgain();
    await waitFor(() => expect(endpoint.bodies).toHaveLength(1));
    await pause();
    expect(read()).toEqual(initialMessages);
    page.chat().stop();
    await shows(page, "A", "B");
  });

  test("drops the old reply once the new one has begun", async () => {
    serve([say("New"), gate()]);
    const { page, read } = askAgain();
    await shows(page, question, "New");
    page.chat().stop();
    expect(read().map(textOf)).toEqual([question, "New"]);
  });
});

describe("of two tabs with one saved chat that confirm at once", () => {
  test.each([
    ["a server tool", toApprove],
    ["an action", { ...waiting, callProviderMetadata: { pilot: { asked: true } } }],
  ])("only one goes on with %s, and the other tells the model its result", async (_, part) => {
    const held = new Set<string>();
    async function request(name: string, _: object, use: (lock: unknown) => Promise<void>) {
      if (held.has(name)) return use(null);
      held.add(name);
      await use({});
      held.delete(name);
    }
    vi.stubGlobal(
      "navigator",
      Object.create(navigator, { locks: { value: { request } }, onLine: { value: true } }),
    );
    const bank = gate();
    const endpoint = serve(part === toApprove ? [bank, paid] : []);
    const handler = vi.fn(() => bank.then(() => "Paid"));
    const approvals: (() => void)[] = [];
    const tabs = [0, 1].map((at) =>
      open(<Action mutating handler={handler} />, {
        initialMessages: [asked("u", "A"), replied("r", part)],
        renderConfirm: ({ approve }: ConfirmProps) => {
          approvals[at] = approve;
          return null;
        },
      }),
    );
    await waitFor(() => expect(approvals.filter(Boolean)).toHaveLength(2));
    for (const approve of approvals) approve();
    await pause();
    bank.open();
    await waitFor(() => expect(tabs.map(stateIn)).toEqual(["done", "done"]));
    await pause();
    expect(endpoint.bodies).toHaveLength(1);
    await tabs[1]?.send("Well?");
    expect(endpoint.results()).toEqual(["Paid"]);
  });
});

describe("a late result", () => {
  test("of an approved tool follows Stop, and the request then ends", async () => {
    const bank = gate();
    const endpoint = serve([refund()], [bank, paid, gate()]);
    const onToolResult = vi.fn();
    const page = open(view, { onToolResult });
    void page.send();
    await click("Confirm");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(2));
    page.chat().stop();
    await screen.findByText("Interrupted");
    bank.open();
    await screen.findByText("Done");
    expect(page.chat().status).toBe("ready");
    expect(endpoint.requests[1]?.signal?.aborted).toBe(true);
    expect(onToolResult).toHaveBeenCalledOnce();
  });

  test("of a call that was queued behind it follows Stop too, which withdraws that one", async () => {
    const bank = gate();
    const endpoint = serve([refund(), approval("t", "refund", { n: 2 })], [bank, paid, gate()]);
    const page = open(view);
    void page.send();
    await click("Confirm (2)");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(2));
    page.chat().stop();
    const queued = { approvalId: expect.any(String), toolCallId: "t", toolName: "refund" };
    await waitFor(() =>
      expect(endpoint.bodies[2]).toEqual({ op: "withdraw", approvals: [queued] }),
    );
    expect(endpoint.requests[1]?.signal?.aborted).toBe(false);
  });

  test("does not reach the next user", async () => {
    const bank = gate();
    const endpoint = serve([refund()], [bank, paid]);
    const onToolResult = vi.fn();
    const page = open(view, { onToolResult, user: "ada" });
    void page.send();
    await click("Confirm");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(2));
    page.setProps({ user: "grace" });
    bank.open();
    await pause();
    expect(onToolResult).not.toHaveBeenCalled();
  });

  test("reaches the app though its reply was regenerated", async () => {
    serve([call("act")]);
    const slow = gate<string>();
    const [handler, onToolResult] = [vi.fn(() => slow), vi.fn()];
    const page = open(<Action handler={handler} />, { onToolResult });
    void page.send();
    await waitFor(() => expect(handler).toHaveBeenCalled());
    await page.chat().regenerate();
    slow.open("saved");
    await waitFor(() => expect(onToolResult.mock.calls).toMatchObject([[{ output: "saved" }]]));
  });

  test("from the endpoint replaces this copy's no, and is saved", async () => {
    const data = { toolCallId: "s", state: "output-available", output: "Paid" };
    serve([refund()], [{ type: "data-pilot-result", transient: true, data }, say("It was paid.")]);
    const { onMessagesChange, read } = saving();
    const page = open(view, { onMessagesChange });
    void page.send();
    await page.reach("waiting");
    page.chat().stop();
    await page.send("Well?");
    await screen.findByText("Done");
    expect(callsOf(read()[1])).toMatchObject([{ output: "Paid", approval: { approved: true } }]);
  });

  test("is asked for in a stored chat, but not for ever", async () => {
    vi.useFakeTimers({ shouldAdvanceTime: true });
    const cut = { ...waiting, state: "output-error", errorText: sentenceOf("interrupted") };
    const chat = stored(asked("u", "A"), replied("r", cut));
    const endpoint = serveChats({ get: Array.from({ length: 50 }, () => chat) });
    await shows(open(null, opened), "A", "");
    for (let minutes = 0; minutes < 30; minutes++) await vi.advanceTimersByTimeAsync(60_000);
    expect(endpoint.posted("get").length).toBeGreaterThan(3);
    expect(endpoint.posted("get").length).toBeLessThan(12);
  });

  test("stays though the endpoint's copy is from before it", async () => {
    const cut = { ...waiting, state: "output-error", errorText: sentenceOf("interrupted") };
    const late = gate<object>();
    const endpoint = serveChats({ get: [atCall, late] });
    const slow = gate<string>();
    const handler = vi.fn(() => slow);
    const page = open(<Action handler={handler} />, opened);
    await waitFor(() => expect(handler).toHaveBeenCalled());
    page.chat().stop();
    await waitFor(() => expect(endpoint.posted("get")).toHaveLength(2));
    slow.open("saved");
    await waitFor(() => expect(endpoint.posted("results")).toHaveLength(1));
    late.open(stored(asked("u", "A"), replied("r", cut, "Stopped here.")));
    await shows(page, "A", "Stopped here.");
    expect(callsOf(page.chat().messages[1])).toMatchObject([{ output: "saved" }]);
  });
});

describe("a call that was left waiting", () => {
  test.each([
    [5, false],
    [600, true],
  ])("for %i seconds in a stored chat asks: %s", async (waited, asks) => {
    const endpoint = serveChats({ get: [{ ...atCall, waited }] });
    const page = open(<Action />, opened);
    if (asks) await click("Confirm");
    await shows(page, "A", "Done.");
    expect(endpoint.posted("ask")).toHaveLength(Number(asks));
    expect(endpoint.posted("claim").map(({ answered }) => answered)).toEqual([asks || undefined]);
  });

  test.each([
    [5, false],
    [600, true],
  ])("for %i seconds behind a saved question asks: %s", async (seconds, asks) => {
    serve([refund(), call("act")]);
    const { onMessagesChange, read } = saving();
    const first = open(<Action />, { onMessagesChange });
    void first.send();
    await first.reach("waiting");
    const initialMessages = read();
    first.unmount();
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + seconds * 1000);
    const names: string[] = [];
    const renderConfirm = ({ name, approve }: ConfirmProps) => (
      <button type="button" onClick={() => names.push(name) && approve()}>{`Allow ${name}`}</button>
    );
    const endpoint = serve();
    open(<Action />, { initialMessages, renderConfirm });
    await click("Allow refund");
    if (asks) await click("Allow act");
    await waitFor(() => expect(endpoint.results()).toEqual([undefined, "done"]));
    expect(names).toHaveLength(asks ? 2 : 1);
  });
});

test("the list marks a chat that is left while it waits", async () => {
  const list = [false, true].map((waiting) => ({ chats: [{ ...summary("c"), waiting }] }));
  serveChats({ get: [atCall], list });
  const List = () => <output>{`Waits: ${usePilotChats().chats[0]?.waiting}`}</output>;
  const page = open([<Action key="act" mutating />, <List key="list" />], opened, Fragment);
  await screen.findByText("Waits: false");
  await page.reach("waiting");
  page.chat().newChat();
  await screen.findByText("Waits: true");
});

describe("the journal on disk", () => {
  const entries = () => Object.keys(localStorage).filter((key) => key.includes(":call:"));

  test("drops what is old, and what is too much", async () => {
    for (let n = 0; n < 600; n++)
      localStorage.setItem(`agentickit-pai:call:m ${n}`, `done ${Date.now() - 1000}`);
    serve([call("act")], [say("Done.")], [call("act")]);
    const page = open(<Action />, saving());
    await page.send();
    expect(entries()).toHaveLength(500);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 31 * 24 * 3_600_000);
    await page.send();
    expect(entries()).toHaveLength(1);
  });

  test("is not kept for an app that saves no chat", async () => {
    serve([call("act")]);
    await open(<Action />).send();
    expect(entries()).toEqual([]);
  });
});

describe("an Undo", () => {
  function Count() {
    const [value, setValue] = useState(1);
    usePilotState({ name: "count", description: "A count.", value, setValue, schema: z.number() });
    return null;
  }
  const undone = [{ resultProviderMetadata: { pilot: { undone: true } } }];

  test("is saved, though the reply is still streaming", async () => {
    const rest = gate();
    serve([call("update_count", 2)], [say("So"), rest, say("far")]);
    const { onMessagesChange, read } = saving();
    const page = open([<Count key="count" />, view], { onMessagesChange });
    const turn = page.send();
    await click("Confirm");
    await screen.findByText("So");
    await click(/^Undo/);
    await waitFor(() => expect(callsOf(read()[1])).toMatchObject(undone));
    rest.open();
    await turn;
    expect(callsOf(read()[1])).toMatchObject(undone);
  });

  test("is posted to a stored chat", async () => {
    const endpoint = serveChats({ turn: [[call("update_count", 2)]] });
    const page = open([<Count key="count" />, view], { chats: true, chatId: null });
    const turn = page.send();
    await click("Confirm");
    await turn;
    await click(/^Undo/);
    await waitFor(() =>
      expect(callsOf(endpoint.posted("results")[0]?.messages[0])).toMatchObject(undone),
    );
  });
});

describe("a question knows what a replaced version did", () => {
  const replaced = [{ name: "refund", input: { n: 1 }, outcome: "done" }];
  const renderConfirm = (props: ConfirmProps) => <output>{JSON.stringify(props.replaced)}</output>;
  const knows = () => screen.findByText(JSON.stringify(replaced));

  test("after two regenerations and a reload", async () => {
    serve([serverCall("s", "refund", { n: 1 }), paid], [say("No.")], [refund()]);
    const { onMessagesChange, read } = saving();
    const page = open(null, { onMessagesChange, renderConfirm });
    await page.send();
    await page.chat().regenerate();
    void page.chat().regenerate();
    await knows();
    const initialMessages = read();
    page.unmount();
    open(null, { initialMessages, renderConfirm });
    await knows();
  });

  test("in a stored chat, when it is regenerated", async () => {
    const done = { ...toApprove, input: { n: 1 }, state: "output-available", output: "Paid" };
    serveChats({ get: [stored(asked("u", "A"), replied("r", done))], turn: [[refund()]] });
    const page = open(null, { ...opened, renderConfirm });
    await shows(page, "A", "");
    void page.chat().regenerate();
    await knows();
  });

  test("in a stored chat, in a later turn", async () => {
    const branches = { r: { index: 1, count: 2 } };
    const chat = { ...stored(asked("u", "A"), replied("r", "No.")), branches };
    serveChats({ get: [chat, { ...chat, replaced }], turn: [[refund()]] });
    const page = open(null, { ...opened, renderConfirm });
    await shows(page, "A", "No.");
    void page.send();
    await knows();
  });
});

test.each(["handler", "preview"])("what a %s throws is posted with its stack", async (where) => {
  const endpoint = serve(call("act"), say("Sorry."));
  function readLedger(): never {
    throw new RangeError("No such row.");
  }
  const page = open(<Action mutating={where === "preview"} {...{ [where]: readLedger }} />);
  await page.send();
  const thrown = { name: "RangeError", stack: expect.stringContaining("readLedger") };
  expect(endpoint.calls()).toMatchObject([
    { errorText: "No such row.", resultProviderMetadata: { pilot: { thrown } } },
  ]);
});
