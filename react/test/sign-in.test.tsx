import { screen, waitFor } from "@testing-library/react";
import type { UIMessage } from "ai";
import { useState } from "react";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { callsOf, textOf } from "../src/core/history.js";
import { sentenceOf } from "../src/core/outcomes.js";
import { PilotChatView, type PilotProps, usePilotState } from "../src/index.js";
import { call, envelope, gate, pause, say, serve } from "./endpoint.js";
import { Action, click, open, shows, texts, user } from "./page.js";
import { asked, replied, serveChats, stored, toApprove, waiting } from "./stored-endpoint.js";

const view = <PilotChatView key="view" />;
const box = () => screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Message" });
const inStorage = () => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]);
const earlier = () => stored(asked("u", "A"), replied("r", "B"));
/** As from a middleware or from the endpoint's sign-in, which both come before the owner is known. */
const expired = () => Response.json({ detail: "Expired." }, { status: 401 });

/** The user comes back to this tab. */
async function showAgain() {
  document.dispatchEvent(new Event("visibilitychange"));
  await pause();
}

/** The user sends "Secret", which is refused, and the app unmounts the chat to sign them in. */
async function leaveRefused(props: PilotProps) {
  const page = open(view, props);
  await page.send("Secret");
  await page.reach("error");
  page.unmount();
}

describe.each([false, true])("with chats=%s, a refused message", (chats) => {
  test("goes with the new token on Retry, and not before", async () => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const endpoint = serve(expired());
    const onError = () => page.setProps({ headers: { authorization: "new" } });
    const page = open(view, { chats, headers: { authorization: "old" }, onError });
    await page.send("One");
    await pause();
    expect(endpoint.requests).toHaveLength(1);
    await user.dblClick(screen.getByRole("button", { name: "Retry" }));
    await shows(page, "One", "Done.");
    const turns = endpoint.requests.filter((_, at) => endpoint.bodies[at]?.trigger);
    expect(turns.slice(1)).toMatchObject([{ headers: { authorization: "new" } }]);
  });

  test("is back after a sign-in, with what was typed since, and goes once on Retry", async () => {
    const endpoint = serveChats({ turn: [expired()], get: [404, earlier()] });
    const first = open(view, { chats, user: "ada" });
    await user.type(box(), "One{Enter}");
    await first.reach("error");
    await user.type(box(), "Two");
    first.unmount();

    const second = open(view, { chats, user: "ada" });
    await shows(second, "One");
    await waitFor(() => expect(box().value).toBe("Two"));
    expect(endpoint.posted("turn")).toHaveLength(1);
    expect(inStorage()).not.toMatch(/One|Two/);
    await user.dblClick(screen.getByRole("button", { name: "Retry" }));
    await waitFor(() => expect(endpoint.posted("turn")).toHaveLength(2));
    await second.reach("ready");
    const [refused, sent] = endpoint.posted("turn");
    expect(sent).toMatchObject({ id: refused?.id, messages: refused?.messages });
    second.unmount();
    expect(inStorage()).not.toContain("One");
  });

  test("outlasts a sign-out and a sign-in that leave the chat mounted", async () => {
    serveChats({ turn: [expired()] });
    const page = open(view, { chats, user: 7 });
    await page.send("Secret");
    page.setProps({ user: null });
    await pause();
    expect(texts(page)).toEqual([]);
    page.setProps({ user: 7 });
    await shows(page, "Secret");
  });

  test("is deleted when the `user` prop names someone else", async () => {
    serveChats({ turn: [expired()], get: [404] });
    await leaveRefused({ chats, user: "ada" });
    expect(inStorage()).toContain("Secret");
    const page = open(view, { chats, user: "bob" });
    await waitFor(() => expect(inStorage()).not.toContain("Secret"));
    expect([texts(page), box().value]).toEqual([[], ""]);
  });

  test("is back after an hour", async () => {
    serveChats({ turn: [expired()], get: [404] });
    await leaveRefused({ chats, user: "ada" });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 });
    await shows(open(view, { chats, user: "ada" }), "Secret");
  });

  test("is not kept for a sign-in if nothing says whose it is", async () => {
    serveChats({ turn: [expired()], owner: [expired()], get: [404] });
    await leaveRefused({ chats });
    expect(inStorage()).not.toContain("Secret");
  });

  test("outlasts a second page on the way to signing in", async () => {
    serveChats({ turn: [expired()], get: [404, 404] });
    await leaveRefused({ chats, user: "ada" });
    const between = open(view, { chats, user: "ada" });
    await shows(between, "Secret");
    between.unmount();
    await shows(open(view, { chats, user: "ada" }), "Secret");
  });

  test("returns to the box without files that would fill the app's storage", async () => {
    serveChats({ turn: [expired()], get: [404, 404] });
    const page = open(view, { chats, user: "ada" });
    const url = `data:text/plain,${"x".repeat(2_000_000)}`;
    await page.chat().sendMessage("Read this", [{ type: "file", mediaType: "text/plain", url }]);
    page.unmount();
    expect(inStorage().length).toBeLessThan(1000);
    open(view, { chats, user: "ada" });
    await waitFor(() => expect(box().value).toBe("Read this"));
  });
});

describe("in a stored chat, a refused message", () => {
  test.each([
    ["ada", "c", ["A", "B", "Secret"]],
    ["ada", null, []],
    ["bob", "c", ["A", "B"]],
    ["bob", null, []],
  ])("is shown only to its owner: %s opens chat %s", async (owner, chatId, expected) => {
    const endpoint = serveChats({ get: [earlier(), earlier()], turn: [expired()] });
    await leaveRefused({ chats: true, chatId: "c" });
    expect(inStorage()).toContain("Secret");
    endpoint.owner = owner;
    const page = open(view, { chats: true, chatId });
    await waitFor(() => expect(inStorage()).not.toContain("Secret"));
    await shows(page, ...expected);
    expect(box().value).toBe("");
  });

  test("waits while its user is still signed out", async () => {
    serveChats({ get: [earlier(), expired(), earlier()], turn: [expired()] });
    await leaveRefused({ chats: true, chatId: "c" });
    const page = open(view, { chats: true, chatId: "c" });
    await page.reach("error");
    await pause();
    expect(texts(page)).toEqual([]);
    await click("Retry");
    await shows(page, "A", "B", "Secret");
  });

  test("reopens the chat that signing out closed", async () => {
    const endpoint = serveChats({ get: [earlier()], turn: [[], expired()] });
    const page = open(view, { chats: true, user: "ada" });
    await page.send("A");
    await page.send("Secret");
    page.setProps({ user: null });
    page.setProps({ user: "ada" });
    await shows(page, "A", "B", "Secret");
    expect(endpoint.posted("get")[0]?.id).toBe(endpoint.bodies[0]?.id);
  });

  test("is not offered again if it has arrived after all", async () => {
    const get: object[] = [earlier()];
    const endpoint = serveChats({ get, turn: [expired()] });
    await leaveRefused({ chats: true, chatId: "c" });
    get.push(stored(...(endpoint.posted("turn")[0]?.messages ?? []), replied("r2", "Got it")));
    expect(inStorage()).toContain("Secret");
    const page = open(view, { chats: true, chatId: "c" });
    await waitFor(() => expect(inStorage()).not.toContain("Secret"));
    await shows(page, "Secret", "Got it");
    expect([page.chat().status, box().value]).toEqual(["ready", ""]);
  });

  test("that is an edit waits for its chat, and is back in its editor", async () => {
    serveChats({ get: [earlier(), expired(), earlier(), earlier()], turn: [expired()] });
    const first = open(view, { chats: true, chatId: "c" });
    await shows(first, "A", "B");
    await first.chat().edit("u", "Better");
    await pause();
    first.unmount();
    const second = open(view, { chats: true, chatId: "d" });
    await shows(second, "A", "B");
    await pause();
    expect(screen.queryByDisplayValue("Better")).toBeNull();
    second.setProps({ chatId: "c" });
    expect(await screen.findByDisplayValue("Better")).not.toBe(box());
    await shows(second, "A", "B");
  });
});

describe("the status with which the app's sign-in refuses", () => {
  const refused = (status: number) =>
    envelope(status, { kind: "auth", code: "refused", message: "User not found" });

  test("does not mean that the chat is gone", async () => {
    serveChats({ get: [earlier(), refused(404), earlier()] });
    const first = open(view, { chats: true, chatId: "c" });
    await shows(first, "A", "B");
    first.unmount();
    const onError = vi.fn();
    const page = open(view, { chats: true, onError });
    await waitFor(() => expect(onError).toHaveBeenCalledOnce());
    await click("Retry");
    await shows(page, "A", "B");
  });

  test("does not mean that another tab has answered", async () => {
    serveChats({ get: [stored(asked("u", "A"), replied("r", toApprove))], turn: [refused(409)] });
    open(view, { chats: true, chatId: "c" });
    await click("Confirm");
    await screen.findByText(/User not found/);
    await screen.findByText("Queued");
  });

  test.each([400, 404, 413])("does not lose a message, as a %i", async (status) => {
    const endpoint = serveChats({ turn: [refused(status)] });
    const page = open(view, { chats: true });
    await page.send("One");
    await page.send("Two");
    expect(endpoint.posted("turn")[1]?.messages.map(textOf)).toEqual(["One", "Two"]);
  });
});

describe("a refused Stop", () => {
  const warning = /Stop did not arrive.*may still be running/;

  test("says that the reply may still be running, until Retry has sent it", async () => {
    const get = [earlier()];
    const endpoint = serveChats({ turn: [[say("So"), gate()]], stop: [expired()], get });
    const page = open(view, { chats: true });
    void page.send();
    await page.reach("streaming");
    page.chat().stop();
    await screen.findByText(warning);
    expect(screen.queryByText("Stopped")).toBeNull();
    await click("Retry");
    await shows(page, "A", "B");
    expect([endpoint.posted("stop").length, screen.queryByText(warning)]).toEqual([2, null]);
  });

  test("says so no longer once the reply is known to have ended", async () => {
    serveChats({ turn: [[say("So"), gate()]], stop: [expired()], get: [earlier()] });
    const page = open(view, { chats: true });
    void page.send();
    await page.reach("streaming");
    page.chat().stop();
    await screen.findByText(warning);
    await showAgain();
    expect([texts(page), screen.queryByText(warning)]).toEqual([["A", "B"], null]);
  });

  test("says so while an approved tool runs, and Retry sends it", async () => {
    const get = [stored(asked("u", "A"), replied("r", toApprove)), expired()];
    const endpoint = serveChats({ turn: [[gate()]], stop: [expired()], get });
    const page = open(view, { chats: true, chatId: "c" });
    await click("Confirm");
    await waitFor(() => expect(endpoint.posted("turn")).toHaveLength(1));
    page.chat().stop();
    await page.reach("error");
    await pause();
    screen.getByText(warning);
    await click("Retry");
    await waitFor(() => expect(endpoint.posted("stop")).toHaveLength(2));
  });
});

describe("a refused answer", () => {
  const resting = (part: object) => stored(asked("u", "A"), replied("r", part));

  test("of a browser tool is posted after the sign-in, and its handler does not run again", async () => {
    const claimed = { ...resting(waiting), started: ["b"] };
    const endpoint = serveChats({ get: [resting(waiting), earlier(), claimed], turn: [expired()] });
    const handler = vi.fn(() => "booked");
    const inside = [view, <Action key="act" handler={handler} />];
    const first = open(inside, { chats: true, chatId: "c" });
    await first.reach("error");
    first.unmount();

    const second = open(inside, { chats: true, chatId: "other" });
    await shows(second, "A", "B");
    second.setProps({ chatId: "c" });
    await click("Retry");
    await second.reach("ready");
    expect(handler).toHaveBeenCalledOnce();
    expect(callsOf(endpoint.posted("turn")[1]?.messages[0])).toMatchObject([{ output: "booked" }]);
  });

  test.each([false, true])("to an approval needs no second yes, with chats=%s", async (chats) => {
    const get = [resting(toApprove), resting(toApprove)];
    const endpoint = serveChats({ get, turn: [expired()] });
    let saved = resting(toApprove).messages;
    const onMessagesChange = (messages: UIMessage[]) => {
      saved = messages;
    };
    const props = () => ({
      chats,
      user: "ada",
      chatId: "c",
      initialMessages: saved,
      onMessagesChange,
    });
    const first = open(view, props());
    await click("Confirm");
    await first.reach("error");
    first.unmount();

    const second = open(view, props());
    await second.reach("error");
    await pause();
    expect(screen.queryByRole("button", { name: "Confirm" })).toBeNull();
    expect(endpoint.posted("turn")).toHaveLength(1);
    await click("Retry");
    await second.reach("ready");
    const [refused, sent] = endpoint.posted("turn").map(({ messages }) => messages);
    expect(sent).toEqual(refused);
  });

  test("gives way to the answer of another tab, but not before", async () => {
    const paid = { ...toApprove, state: "output-available", output: "Paid", approval: undefined };
    const get = [resting(toApprove), resting(toApprove), resting(paid)];
    const endpoint = serveChats({ get, turn: [expired()] });
    const page = open(view, { chats: true, chatId: "c" });
    await click("Cancel");
    await page.reach("error");
    await showAgain();
    expect([get.length, page.chat().status]).toEqual([1, "error"]);
    await showAgain();
    expect(page.chat().status).toBe("ready");
    screen.getByText("Done");
    expect(endpoint.posted("turn")).toHaveLength(1);
  });

  test("waits for Retry if it is a result that the endpoint lacks", async () => {
    const closed = { ...waiting, state: "output-error", errorText: sentenceOf("interrupted") };
    const endpoint = serveChats({ get: [resting(waiting), resting(closed)], turn: [expired()] });
    const page = open([view, <Action key="act" />], { chats: true, chatId: "c" });
    await page.reach("error");
    await showAgain();
    expect([endpoint.posted("get").length, page.chat().status]).toEqual([2, "error"]);
  });

  test("is not reported again when the next page sends it", async () => {
    const get = [resting(waiting), { ...resting(waiting), started: ["b"] }];
    const endpoint = serveChats({ get, turn: [expired()] });
    const props = { chats: true, chatId: "c", onToolResult: vi.fn() };
    const first = open(<Action />, props);
    await first.reach("error");
    first.unmount();
    const second = open(<Action />, props);
    await second.reach("error");
    await second.chat().retry();
    expect(callsOf(endpoint.posted("turn")[1]?.messages[0])).toMatchObject([{ output: "done" }]);
    expect(props.onToolResult).toHaveBeenCalledOnce();
  });

  test("is not reported again when it reaches the endpoint after the next page has opened", async () => {
    const done = { ...waiting, state: "output-available", output: "done" };
    const running = { ...resting(waiting), started: ["b"], elsewhere: true };
    const endpoint = serveChats({ get: [resting(waiting), running, resting(done)] });
    const props = { chats: true, chatId: "c", onToolResult: vi.fn() };
    const first = open(<Action />, props);
    await waitFor(() => expect(props.onToolResult).toHaveBeenCalled());
    first.unmount();
    const second = open(<Action />, props);
    await waitFor(() => expect(endpoint.posted("get")).toHaveLength(3));
    await second.reach("ready");
    expect(callsOf(second.chat().messages.at(-1))).toMatchObject([{ output: "done" }]);
    expect(props.onToolResult).toHaveBeenCalledOnce();
  });

  test("goes with the message that the user sent after it", async () => {
    const get = [resting(waiting), expired(), { ...resting(waiting), started: ["b"] }];
    const endpoint = serveChats({ get, turn: [expired(), expired()] });
    const first = open(<Action />, { chats: true, chatId: "c" });
    await first.reach("error");
    await first.send("Well?");
    await pause();
    first.unmount();
    const second = open(<Action />, { chats: true, chatId: "c" });
    await second.reach("error");
    await second.chat().retry();
    const messages = endpoint.posted("turn")[2]?.messages ?? [];
    expect(callsOf(messages[0])).toMatchObject([{ output: "done" }]);
    expect(messages.map(textOf)).toEqual(["", "Well?"]);
  });

  test("to a browser tool's question stands on Retry, when its claim was refused", async () => {
    serveChats({ turn: [[call("act")]], claim: [401] });
    const handler = vi.fn();
    const page = open([view, <Action key="act" mutating handler={handler} />], { chats: true });
    void page.send();
    await click("Confirm");
    await click("Retry");
    await page.reach("ready");
    expect(handler).toHaveBeenCalledOnce();
  });

  test("does not stand for a change that the user has not seen", async () => {
    function Guests() {
      const [value, setValue] = useState(["Ann"]);
      const schema = z.object({ names: z.array(z.string()) });
      usePilotState({
        name: "guests",
        description: "Guests.",
        value: { names: value },
        schema,
        setValue: ({ names }) => setValue(names),
      });
      return (
        <button type="button" onClick={() => setValue(["Ann", "Cy"])}>
          Invite
        </button>
      );
    }
    serveChats({ turn: [[call("update_guests", { names: ["Bo"] })]], claim: [401] });
    const page = open([view, <Guests key="guests" />], { chats: true });
    void page.send();
    await click("Confirm");
    await page.reach("error");
    await click("Invite");
    await click("Retry");
    await page.reach("waiting");
  });
});
