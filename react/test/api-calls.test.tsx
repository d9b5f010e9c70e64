import { screen, waitFor } from "@testing-library/react";
import type { UIMessage, UIMessageChunk } from "ai";
import { describe, expect, test, vi } from "vitest";
import {
  type ConfirmProps,
  PilotChatView,
  type PilotError,
  type PilotProps,
  type PilotToolResult,
  usePilotRenderer,
} from "../src/index.js";
import { call, envelope, gate, pause, say, serve } from "./endpoint.js";
import { question } from "./form-page.js";
import { Action, click, open, user } from "./page.js";
import { asked, replied, serveChats, stored } from "./stored-endpoint.js";

const NAME = "items-delete_item";
const ID = "0b0e5a52-6f5c-4f0e-9d53-2f2f0c1a7e11";
const OWNER = "7c9e6679-7425-40de-944b-e07fc1f90ae7";
const MILK = { id: ID, owner_id: OWNER, note: "Two litres", title: "Milk" };
const REQUEST = { method: "DELETE", path: "/items/3" };

function announce(toolCallId: string, input: unknown, marks: object = {}): UIMessageChunk {
  const providerMetadata = { pilot: { request: REQUEST, ...marks } };
  const about = { toolCallId, toolName: NAME, title: "Delete item", providerExecuted: true };
  return { type: "tool-input-available", ...about, input, providerMetadata };
}

function ask(toolCallId: string, input: unknown, marks?: object): UIMessageChunk[] {
  const approvalId = `signed-${toolCallId}`;
  return [
    announce(toolCallId, input, marks),
    { type: "tool-approval-request", toolCallId, approvalId },
  ];
}

function done(toolCallId: string, pilot?: object): UIMessageChunk {
  const providerMetadata = pilot && { pilot: { ...pilot } };
  return { type: "tool-output-available", toolCallId, output: "Deleted.", providerMetadata };
}

function ended(toolCallId: string, outcome: string, reason?: string): UIMessageChunk {
  const providerMetadata = { pilot: { outcome, reason } };
  return { type: "tool-output-error", toolCallId, errorText: "No.", providerMetadata };
}

const asks = (text: RegExp) => waitFor(() => expect(question()).toMatch(text));
const log = () => screen.getByRole("log").textContent;
const boxes = () => screen.findAllByRole("checkbox");
const leaveOut = async (name: RegExp) => user.click(await screen.findByRole("checkbox", { name }));

describe("a tool's title", () => {
  test("names its question once, and its card after a reload", async () => {
    serve([ask("a", {}, { description: "Delete item." })], [done("a"), say("Gone.")]);
    let saved: UIMessage[] = [];
    const page = open(null, { onMessagesChange: (messages) => (saved = messages) });
    const turn = page.send();
    await asks(/^Delete itemSay why not/);
    await click("Confirm");
    await turn;
    page.unmount();
    open(<PilotChatView />, { initialMessages: JSON.parse(JSON.stringify(saved)) });
    expect(log()).toMatch(/Delete itemDoneYou approved this/);
  });

  test("gives way to the app's words", async () => {
    serve([ask("a", {})]);
    void open(<PilotChatView />, { labels: { names: { [NAME]: "Löschen" } } }).send();
    await screen.findByRole("group", { name: "Löschen" });
    expect(log()).not.toMatch(/Delete item/);
  });
});

describe("a question shows", () => {
  test.each<[string, object, unknown, RegExp]>([
    [
      "a record's name first and its ids last",
      { item_id: ID },
      MILK,
      new RegExp(`^Delete itemPreviewTitleMilkNoteTwo litresId${ID}Owner id${OWNER}Say`),
    ],
    [
      "what changes, and which record it is",
      { item_id: ID, done: true },
      { before: { ...MILK, done: false }, after: { ...MILK, done: true } },
      /^Delete itemPreviewTitleMilkNoteTwo litresDone Changed from No to YesSay/,
    ],
    [
      "the id of a record that has nothing else",
      { id: ID, done: true },
      { before: { id: ID, done: false }, after: { id: ID, done: true } },
      new RegExp(`PreviewId${ID}Done Changed from No to YesSay`),
    ],
    [
      "no secret as the name of a record",
      { done: true },
      { before: { name: "pin", value: "4711" }, after: { name: "pin", value: "4711", done: true } },
      /PreviewNamepinDone Added YesSay/,
    ],
    [
      "each argument that is more than the record's id",
      { id: 3, amount: 5, to: OWNER },
      { id: 3, amount: 5, owner_id: OWNER },
      new RegExp(`PreviewId3Amount5Owner id${OWNER}Amount5To${OWNER}Say`),
    ],
  ])("%s", async (_, input, preview, text) => {
    serve([ask("a", input, { preview })]);
    void open(null).send();
    await asks(text);
  });
});

test("the card of a long record still says which it was", async () => {
  serve([ask("a", { item_id: ID }, { preview: { ...MILK, note: "Long. ".repeat(200) } })]);
  const turn = open(<PilotChatView />).send();
  await click("Cancel");
  await turn;
  expect(log()).toMatch(/DeclinedPreviewTitleMilkNoteLong\. .{100,120}…Done/);
});

describe("several calls of one server tool", () => {
  const three = () => ["Milk", "Eggs", "Tea"].map((title) => ask(title, { title }));
  const answers = (calls: { approval?: { approved?: boolean; reason?: string } }[]) =>
    calls.map(({ approval }) => approval?.reason ?? approval?.approved);

  test("are one question on one card, and one request, without those left out", async () => {
    const endpoint = serve(three());
    const turn = open(<PilotChatView />).send();
    await leaveOut(/Eggs/);
    expect(log()?.match(/Delete item/g)).toHaveLength(1);
    await click("Confirm (2)");
    await turn;
    expect([endpoint.bodies.length, answers(endpoint.calls())]).toEqual([2, [true, false, true]]);
  });

  test("are one request in a stored chat too, though the first is left out with a reason", async () => {
    const endpoint = serveChats({ turn: [three()] });
    const turn = open(null, { chats: true }).send();
    await leaveOut(/Milk/);
    await click("Say why not");
    await user.type(screen.getByLabelText("Why not?"), "Needed");
    await click("Confirm (2)");
    await turn;
    const [, posted, ...more] = endpoint.bodies;
    const calls = posted?.messages[0]?.parts.slice(1) as [];
    expect([posted?.op, answers(calls), more]).toEqual([undefined, ["Needed", true, true], []]);
  });

  test("are declined together, and cannot be confirmed with none chosen", async () => {
    const endpoint = serve(three());
    const turn = open(null).send();
    for (const box of await boxes()) await user.click(box);
    await click("Confirm (0)");
    await pause();
    expect(endpoint.bodies).toHaveLength(1);
    await click("Cancel");
    await turn;
    expect(answers(endpoint.calls())).toEqual([false, false, false]);
  });

  test("are cancelled by Stop, which declines none", async () => {
    serve(three());
    const page = open(<PilotChatView />);
    void page.send();
    await boxes();
    page.chat().stop();
    await waitFor(() => expect(log()?.match(/Cancelled/g)).toHaveLength(3));
  });

  test("leave another tool's call to a question of its own", async () => {
    const handler = vi.fn();
    const endpoint = serve([ask("a", { n: 1 }), call("act"), ask("b", { n: 2 })]);
    const turn = open(<Action mutating handler={handler} />).send();
    await asks(/N1N21–2 of 3/);
    await click("Confirm (2)");
    await asks(/^Act.*3 of 3/);
    expect([handler.mock.calls, endpoint.bodies.length]).toEqual([[], 1]);
    await click("Cancel");
    await turn;
  });

  test("say which of them has changed, when they are asked again", async () => {
    const again = (id: string) => [
      announce(id, { id }, { changed: id === "b" }),
      { type: "tool-approval-request" as const, toolCallId: id, approvalId: `again-${id}` },
    ];
    serve([ask("a", {}), ask("b", {}), ask("c", {})], [again("a"), again("b"), done("c")]);
    void open(null).send();
    await click("Confirm (3)");
    await asks(/^Delete itemIdaWhat this would do has changed.*IdbSay why notCancelConfirm \(2\)/);
    expect(document.querySelector(".pilot-guard[inert]")).not.toBeNull();
  });

  test("are asked one by one if they can be edited", async () => {
    serve(["a", "b"].map((id) => ask(id, { n: 1 }, { editable: ["n"] })));
    void open(null).send();
    await asks(/1 of 2/);
  });

  test("are asked one by one by the app's own confirmation, which gets the title", async () => {
    const endpoint = serve(three());
    const renderConfirm = ({ title, input, approve, cancel }: ConfirmProps) => {
      const item = (input as { title: string }).title;
      return (
        <button type="button" onClick={item === "Eggs" ? cancel : approve}>
          {title} {item}
        </button>
      );
    };
    const page = open(null, { renderConfirm });
    void page.send();
    await click("Delete item Milk");
    await screen.findByText("Delete item Eggs");
    await page.send("No");
    expect(answers(endpoint.calls())).toEqual([true, "No", "User cancelled."]);
  });

  test("are each still drawn by the app's renderer", async () => {
    function Drawn() {
      const render = ({ input }: { input: { title?: string } }) => <i>Drawn {input.title}</i>;
      usePilotRenderer({ name: NAME, render });
      return <PilotChatView />;
    }
    serve(three());
    void open(<Drawn />).send();
    await boxes();
    expect(screen.getAllByText(/Drawn/)).toHaveLength(3);
  });
});

describe("several calls of one action", () => {
  const calls = (...numbers: number[]) => numbers.map((n) => call("act", { n }));

  test("run in order after one answer, without those left out", async () => {
    const handler = vi.fn();
    const endpoint = serve(calls(1, 2, 3));
    const turn = open(<Action mutating handler={handler} />).send();
    await leaveOut(/2/);
    await click("Confirm (2)");
    await turn;
    expect(handler.mock.calls).toEqual([[{ n: 1 }], [{ n: 3 }]]);
    expect(endpoint.results()[1]).toEqual({ ok: false, reason: "User declined." });
  });

  test("ask again for one whose preview an earlier one has changed", async () => {
    let left = 10;
    serve(calls(1, 2));
    const turn = open(<Action preview={() => ({ left })} handler={() => left--} />).send();
    await click("Confirm (2)");
    await asks(/has changed, so it did not run.*Left9/);
    expect(left).toBe(9);
    await click("Confirm");
    await turn;
    expect(left).toBe(8);
  });

  test("do not include one that could not be shown", async () => {
    const ran: unknown[] = [];
    const preview = (input: unknown) => {
      if ((input as { n: number }).n === 2 && ran.length === 0) throw new Error("Not yet.");
      return "Fine";
    };
    serve(calls(1, 2, 3));
    void open(<Action preview={preview} handler={(input) => ran.push(input)} />).send();
    await click("Confirm (2)");
    await asks(/FineN2.*Confirm$/);
    expect(ran).toEqual([{ n: 1 }]);
  });

  test("are not approved for a namesake that mounts in between", async () => {
    const [first, other] = [gate(), vi.fn()];
    serve(calls(1, 2));
    const page = open(<Action key="a" mutating handler={() => first} />);
    void page.send();
    await click("Confirm (2)");
    await pause();
    page.show(<Action key="b" mutating handler={other} />);
    first.open();
    await asks(/N2/);
    expect(other).not.toHaveBeenCalled();
  });
});

describe("onToolResult", () => {
  function listening(props: PilotProps = {}) {
    const told: PilotToolResult[] = [];
    const page = open(null, { ...props, onToolResult: (result) => told.push(result) });
    async function isTold(...expected: string[]) {
      await waitFor(() => expect(told.length).toBeGreaterThanOrEqual(expected.length));
      await pause();
      expect(told.map((it) => `${it.method} ${it.path} ${it.status}`)).toEqual(expected);
    }
    return { ...page, isTold };
  }

  test("gets the request of a call that is done, has failed, or may have taken effect", async () => {
    const edited = { edits: { id: 4 }, request: { ...REQUEST, path: "/items/4" } };
    const results = [done("a", edited), ended("b", "failed"), ended("c", "interrupted")];
    serve([..."abcd"].map((id) => announce(id, {})).concat(results, ended("d", "not_run")));
    const page = listening();
    await page.send();
    await page.isTold(
      "DELETE /items/4 done",
      "DELETE /items/3 failed",
      "DELETE /items/3 interrupted",
    );
  });

  test("is told when the reply breaks off, and again of the result that Retry finds", async () => {
    serve([ask("a", {})], [new TypeError("Lost")], [done("a"), say("Gone.")]);
    const page = listening();
    void page.send();
    await click("Confirm");
    await page.isTold("DELETE /items/3 interrupted");
    await page.chat().retry();
    await page.isTold("DELETE /items/3 interrupted", "DELETE /items/3 done");
  });

  test("is not told of an approval that was refused before it ran", async () => {
    serve([ask("a", {})], envelope(401, { kind: "auth", message: "No." }));
    const page = listening();
    const turn = page.send();
    await click("Confirm");
    await turn;
    await page.isTold();
  });

  test("gets only the late result of a call that a stored chat was opened with", async () => {
    const part = { type: `tool-${NAME}`, toolCallId: "a", input: {}, providerExecuted: true };
    const chat = (end: object) =>
      stored(
        asked("u", "Go"),
        replied("r", { ...part, callProviderMetadata: { pilot: { request: REQUEST } }, ...end }),
      );
    const resultProviderMetadata = { pilot: { outcome: "interrupted" } };
    const unknown = chat({ state: "output-error", errorText: "-", resultProviderMetadata });
    serveChats({ get: [unknown, chat({ state: "output-available", output: 1 })] });
    await listening({ chats: true, chatId: "u" }).isTold("DELETE /items/3 done");
  });
});

describe.each([false, true])("with chats=%s, a 401 in mid-run", (chats) => {
  const refused: UIMessageChunk[] = [
    ended("a", "failed", "The token has expired."),
    { type: "data-pilot-error", data: { code: "auth", status: 401 }, transient: true },
    { type: "error", errorText: "Sign in again to go on." },
  ];

  test("reaches onError, and its card stays true until Retry goes on", async () => {
    const errors: PilotError[] = [];
    const signedOut = envelope(401, { kind: "auth", message: "No." });
    serveChats({ turn: [[ask("a", {})], [refused], signedOut], get: Array(5).fill(401) });
    const page = open(<PilotChatView />, { chats, onError: (error) => errors.push(error) });
    const turn = page.send();
    await click("Confirm");
    await turn;
    await waitFor(() => expect(errors).toMatchObject([{ status: 401, code: "auth" }]));
    await page.chat().retry();
    await waitFor(() => expect(log()).toMatch(/Delete itemFailed.*The token has expired/));
    await page.chat().retry();
    await waitFor(() => expect(log()).toMatch(/Done\./));
  });

  test("asks for no sign-in once the chat is opened again", async () => {
    const error = { error: "Sign in again to go on.", errorDetails: { code: "auth", status: 401 } };
    const get = [{ ...stored(asked("u", "Go"), replied("r", "Half")), ...error }];
    serveChats({ turn: [[announce("a", {}), refused]], get });
    let saved: UIMessage[] = [];
    if (!chats) {
      const page = open(null, { onMessagesChange: (messages) => (saved = messages) });
      await page.send();
      page.unmount();
    }
    const onError = vi.fn();
    open(<PilotChatView />, { chats, chatId: "u", initialMessages: saved, onError });
    expect((await screen.findByRole("alert")).textContent).toBe("The reply was interrupted.Retry");
    expect(onError).not.toHaveBeenCalled();
  });
});
