import { screen, waitFor } from "@testing-library/react";
import { describe, expect, test, vi } from "vitest";
import {
  type PilotChats,
  PilotChatView,
  type PilotError,
  type PilotProps,
  usePilotChats,
} from "../src/index.js";
import { approval, call, envelope, gate, pause, type Reply, say, serve } from "./endpoint.js";
import { Action, click, open, shows } from "./page.js";
import { asked, replied, serveChats, stored, summary } from "./stored-endpoint.js";

const HTML = { headers: { "content-type": "text/html" } };
const refused = (status: number, message = "Could not validate credentials") =>
  envelope(status, { kind: "auth", code: "refused", message });
const withFields = (response: Response, fields: object) =>
  Object.defineProperties(response, Object.getOwnPropertyDescriptors(fields));
const redirect = () => withFields(new Response(), { type: "opaqueredirect" });
const arrival = (response: Response) => withFields(response, { redirected: true });

function listening(children: React.ReactNode, props: PilotProps = {}) {
  const errors: PilotError[] = [];
  let list!: PilotChats;
  function List() {
    list = usePilotChats();
    return null;
  }
  const inside = children === "list" ? <List /> : children;
  const page = open(inside, { ...props, onError: (error) => errors.push(error) });
  /** Waits for these failures, and for any more that would follow. */
  async function isTold(...expected: [number | undefined, string][]) {
    await waitFor(() => expect(errors.length).toBeGreaterThanOrEqual(expected.length));
    await pause();
    expect(errors.map(({ status, code }) => [status, code])).toEqual(expected);
  }
  return { ...page, list: () => list, isTold };
}

type Page = ReturnType<typeof listening>;

describe.each([false, true])("with chats=%s, onError gets", (chats) => {
  const frames: Reply = [
    say("Half"),
    { type: "data-pilot-error", data: { code: "provider_busy" }, transient: true },
    { type: "error", errorText: "Busy." },
  ];

  test.each<[string, () => Reply[], number | undefined, string]>([
    ["our 401", () => [refused(401)], 401, "auth"],
    ["our 403", () => [refused(403)], 403, "auth"],
    ["FastAPI's 401", () => [Response.json({ detail: "No." }, { status: 401 })], 401, "auth"],
    ["a proxy's 403", () => [new Response("<p>", { ...HTML, status: 403 })], 403, "auth"],
    ["a sign-in page", () => [redirect(), arrival(new Response("<p>", HTML))], 401, "auth"],
    ["a sign-in page on another origin", () => [redirect(), new TypeError("CORS")], 401, "auth"],
    ["a page at a wrong URL", () => [new Response("<p>", HTML)], 200, "unavailable"],
    ["the app's own refusal", () => [refused(402)], 402, "refused"],
    ["a limit", () => [envelope(429, { code: "budget_spent", message: "-" })], 429, "budget_spent"],
    ["a failure in mid-reply", () => [frames], undefined, "provider_busy"],
  ])("%s", async (_, replies, status, code) => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    serve(...replies());
    const page = listening(null, { chats });
    await page.send();
    await page.isTold([status, code]);
  });

  test("a token that cannot be renewed", async () => {
    serve();
    const page = listening(null, { chats, headers: () => Promise.reject(new Error("Log in")) });
    await page.send();
    await page.isTold([401, "auth"]);
  });
});

describe("onError", () => {
  test("gets a lost connection, also behind a redirect that leads to the endpoint", async () => {
    const reply = arrival(new Response('data: {"type":"finish"}\n\n'));
    const endpoint = serve(redirect(), reply, new TypeError("Failed to fetch"));
    const page = listening(null);
    await page.send();
    await page.send();
    await page.isTold([undefined, "connection"]);
    expect(endpoint.requests.map((it) => it.redirect)).toEqual(["manual", "follow", "follow"]);
  });

  test("gets an outage once, when the page gives up", async () => {
    const down = () => Array.from({ length: 20 }, () => new TypeError("Failed to fetch"));
    const endpoint = serveChats({ turn: down(), list: [{ chats: [] }, ...down()] });
    const page = listening("list", { chats: true });
    await waitFor(() => expect(page.list().isLoading).toBe(false));
    // Each wait between two tries ends when the browser is back online.
    const hurry = setInterval(() => window.dispatchEvent(new Event("online")), 1);
    await page.send().finally(() => clearInterval(hurry));
    expect(endpoint.posted("turn").length).toBeGreaterThan(10);
    await page.isTold([undefined, "connection"]);
  });

  const answered = stored(asked("u", "A"), replied("r", "B"));
  const streaming = { messages: [asked("u", "A")], running: true };
  const thenStop = async (page: Page) => {
    void page.send();
    await page.reach("streaming");
    page.chat().stop();
  };
  const approve = (page: Page) => Promise.all([page.send(), click("Confirm")]);

  test.each<[string, Parameters<typeof serveChats>[0], (page: Page) => unknown]>([
    ["get", { get: [401] }, () => {}],
    ["follow", { get: [streaming, streaming], follow: [401, 401] }, () => {}],
    ["result", { turn: [[call("act")], 401] }, (page) => page.send()],
    ["first result", { turn: [[call("act"), call("act")]], results: [401] }, (page) => page.send()],
    ["approval", { turn: [[approval("s", "refund", {})], 401] }, approve],
    ["claim", { turn: [[call("act")]], claim: [401] }, (page) => page.send()],
    ["stop", { turn: [[say("So"), gate()]], stop: [401] }, thenStop],
    ["rate", { rate: [401] }, (page) => page.chat().rate("r", "up")],
    ["branch", { branch: [401] }, (page) => page.chat().switchBranch("r", 1)],
    [
      "earlier page",
      { get: [{ ...answered, next: "1" }, 401] },
      (page) => page.chat().loadEarlier?.(),
    ],
    [
      "file",
      { file: [401] },
      (page) =>
        page
          .chat()
          .readFile("pilot-file:1")
          .catch(() => {}),
    ],
    ["edit", { get: [answered, 401], turn: [401] }, (page) => page.chat().edit("u", "C")],
    [
      "list and get of a tab that is shown again",
      { get: [answered, 401], list: [401] },
      () => document.dispatchEvent(new Event("visibilitychange")),
    ],
  ])("gets a refused %s once", async (_, script, act) => {
    serveChats({ get: [answered], ...script });
    const page = listening(<Action />, { chats: true, chatId: "c" });
    await waitFor(() => expect(page.chat().isOpening).toBe(false));
    await act(page);
    await page.isTold([401, "auth"]);
    expect(page.chat().isLoading).toBe(false);
  });

  test.each<["list" | "rename" | "delete", (list: PilotChats) => unknown]>([
    ["list", (list) => list.refresh()],
    ["rename", (list) => list.renameChat("c", "New")],
    ["delete", (list) => list.deleteChat("c")],
  ])("gets a refused %s", async (op, act) => {
    const list = [{ chats: [summary("c")] }, 403];
    serveChats({ [op]: [403], list });
    const page = listening("list", { chats: true });
    await waitFor(() => expect(page.list().chats).toHaveLength(1));
    await act(page.list());
    await page.isTold([403, "auth"]);
  });

  test("gets a claim's refused renewal once, and the renewals end", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const endpoint = serveChats({ turn: [[call("act")]], claim: [204, ...Array(9).fill(401)] });
    const started = gate();
    const handler = () => Promise.all([started.open(), gate()]);
    const page = listening(<Action handler={handler} />, { chats: true });
    void page.send();
    await started;
    for (let tick = 0; tick < 6; tick++) await vi.advanceTimersByTimeAsync(5000).then(pause);
    expect(endpoint.posted("claim")).toHaveLength(4);
    await page.isTold([401, "auth"]);
  });

  test("gets a message that is refused after the user has left its chat, which returns to the box", async () => {
    const slow = gate<number>();
    const endpoint = serveChats({ turn: [slow] });
    const page = listening(<PilotChatView suggestions={["Hello"]} />, { chats: true });
    await click("Hello");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(1));
    page.chat().newChat();
    slow.open(401);
    await page.isTold([401, "auth"]);
    expect(screen.getByRole("textbox")).toHaveProperty("value", "Hello");
  });

  test("does not get an old failure, a missing chat, a Stop or a call that another tab took", async () => {
    const get = [{ ...stored(asked("u", "A")), error: "It broke." }, 404, 404];
    serveChats({ get, turn: [[call("act")], [say("So"), gate()]], claim: [409] });
    const page = listening(<Action />, { chats: true, chatId: "c" });
    await page.reach("error");
    await page.send();
    await thenStop(page);
    await page.isTold();
  });

  test("may throw, change, and retry", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const slow = gate<number>();
    serveChats({ turn: [slow] });
    const stale = vi.fn();
    const page = open(null, { chats: true, onError: stale });
    void page.send("A");
    page.setProps({
      onError() {
        void page.chat().retry();
        throw new Error("Oops");
      },
    });
    slow.open(401);
    await shows(page, "A", "Done.");
    expect(stale).not.toHaveBeenCalled();
    expect(logged).toHaveBeenCalledWith(expect.stringContaining("onError"), new Error("Oops"));
  });
});

test.each<[number, PilotProps["labels"], string]>([
  [401, {}, "You are signed out. Sign in again to continue."],
  [403, {}, "Nur für Pro.You may need to sign in again."],
  [401, { errors: { auth: "Bitte anmelden." } }, "Bitte anmelden."],
  [403, { errors: { auth: "Bitte anmelden." } }, "Nur für Pro.Bitte anmelden."],
  [401, { errors: { other: "Fehler." } }, "Nur für Pro."],
])("the banner of a %i with the labels %j says: %s", async (status, labels, words) => {
  serve(refused(status, "Nur für Pro."));
  await open(<PilotChatView />, { labels }).send();
  expect((await screen.findByRole("alert")).textContent).toBe(`${words}Retry`);
});

const RELOAD = "This page may have expired. Reload it to continue.";
const SIGN_IN = "You may need to sign in again.";
const errorPage = (status: number) => new Response("<p>", { ...HTML, status });

test.each<[string, Response, PilotProps["labels"], string]>([
  ["Django's", errorPage(403), {}, RELOAD + SIGN_IN],
  ["Flask-WTF's", errorPage(400), {}, RELOAD],
  ["a translated", errorPage(400), { errors: { page_expired: "Neu laden." } }, "Neu laden."],
  [
    "Django REST framework's",
    Response.json({ detail: "CSRF Failed." }, { status: 403 }),
    {},
    `CSRF Failed.${RELOAD} ${SIGN_IN}`,
  ],
])("%s refusal of an old token says to reload", async (_, response, labels, words) => {
  serve(response);
  await open(<PilotChatView />, { labels }).send();
  expect((await screen.findByRole("alert")).textContent).toBe(`${words}Retry`);
});
