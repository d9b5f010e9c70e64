// A call ends the same way in every tab, and what its card says is what really happened.
import { type BrowserContext, expect, type Page } from "@playwright/test";
import { Chat, call, packingList, test, WAIT } from "./fixtures.js";

const SAVED = "/?surface=view&listens";
const removeSocks = call("remove_item", { item: "Socks" });
const addHat = call("add_item", { item: "Hat" });
const sync = call("sync_list");
const refund = call("refund_slowly", { ticket: 7 });

const savedIn = (page: Page) => page.evaluate(() => sessionStorage.getItem("chat") as string);
const told = async (page: Page) => (await page.title()).match(/\[.*?\]/g) ?? [];

/** Opens a saved chat in a new tab. `prepare` runs in it first. */
async function restore(context: BrowserContext, saved: string, prepare = () => {}) {
  const page = await context.newPage();
  await page.addInitScript((text) => {
    if (!sessionStorage.getItem("chat")) sessionStorage.setItem("chat", text);
  }, saved);
  await page.addInitScript(prepare);
  const chat = new Chat(page);
  await chat.open(SAVED);
  return { page, chat };
}

/** As if each message from another tab were still on its way. */
function hearNothing() {
  Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} });
}

function blockStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("Access is denied.", "SecurityError");
    },
  });
}

/** Opens the user's only stored chat in another browser, which hears nothing of this one. */
async function onAnotherDevice(page: Page) {
  const context = await page.context().browser()?.newContext();
  const second = (await context?.newPage()) as Page;
  const other = new Chat(second);
  await other.open(page.url());
  await openFromList(second, other);
  return { second, other };
}

async function openFromList(page: Page, chat: Chat) {
  await chat.button("Chats").click();
  await page.getByRole("button", { name: /^Go / }).click();
}

test.describe("two tabs with one saved chat", () => {
  test.beforeEach(({ chat }) => chat.open(SAVED));

  test("close the question in one when the other answers, and tell the model the result", async ({
    page,
    context,
    chat,
    model,
  }) => {
    await model.will([removeSocks, addHat]);
    await chat.send();
    await chat.answerable();
    const other = await restore(context, await savedIn(page));
    await other.chat.answerable();
    await chat.button("Confirm").dblclick();
    await chat.done();
    await expect(other.chat.log).toContainText(/Remove itemDone.*Add itemDone/);
    await expect(packingList(page)).toHaveText(["Passport", "Hat"]);
    await expect(packingList(other.page)).toHaveText(["Passport", "Socks"]);
    expect(other.chat.posts).toBe(0);
    await other.chat.send("Well?");
    await other.chat.done();
    expect(await model.results()).toEqual(['{"ok":true}', '{"count":2}']);
  });

  for (const [how, prepare] of [
    ["", () => {}],
    [", with only a lock to go by", () => localStorage.clear()],
  ] as const) {
    test(`run a browser action once, though each confirms it${how}`, async ({
      page,
      context,
      chat,
      model,
    }) => {
      await model.will([removeSocks]);
      await chat.send();
      await chat.answerable();
      const other = await restore(context, await savedIn(page), hearNothing);
      await other.chat.answerable();
      // The lock must not lapse, however slow this machine is.
      await page.evaluate(() => {
        const set = window.setTimeout;
        Object.assign(window, {
          setTimeout: (run: () => void, ms = 0) => set(run, ms < 10_000 ? ms : 1e9),
        });
      });
      await chat.button("Confirm").click();
      await chat.done();
      await other.page.evaluate(prepare);
      await other.chat.button("Confirm").click();
      await expect(other.chat.log).toContainText(how ? /may have taken effect/ : /Remove itemDone/);
      await expect(packingList(other.page)).toHaveText(["Passport", "Socks"]);
      await other.chat.send("Well?");
      await other.chat.done();
      expect(await model.results()).toEqual([
        expect.stringContaining(how ? "may have taken effect" : "already ran"),
      ]);
    });
  }

  test("need no storage while both are open", async ({ page, context, chat, model }) => {
    await model.will([removeSocks]);
    await chat.send();
    await chat.answerable();
    const saved = await savedIn(page);
    await page.close();
    const one = await restore(context, saved, blockStorage);
    const two = await restore(context, saved, blockStorage);
    await two.chat.answerable();
    await one.chat.button("Confirm").click();
    await expect(two.chat.log).toContainText("Remove itemDone");
    await expect(packingList(one.page)).toHaveText(["Passport"]);
  });

  test("run nothing again from an older save, and keep no content on disk", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([removeSocks]);
    await chat.send();
    await chat.answerable();
    const older = await savedIn(page);
    await chat.button("Confirm").click();
    await chat.done();
    await page.evaluate((text) => sessionStorage.setItem("chat", text), older);
    await page.reload();
    await expect(chat.log).toContainText("Remove itemDone");
    await expect(chat.confirmation).toBeHidden();
    expect(await told(page)).toEqual([]);
    expect(await page.evaluate(() => Object.values(localStorage))).toEqual([
      expect.stringMatching(/^done \d+$/),
    ]);
  });

  test("show a handler's result in the one that opened while it ran", async ({
    page,
    context,
    chat,
    model,
  }) => {
    await model.will([sync]);
    await chat.send();
    await expect(chat.button("Finish sync")).toBeVisible();
    const other = await restore(context, await savedIn(page));
    await expect(other.chat.log).toContainText("may have taken effect");
    await chat.button("Finish sync").click();
    await expect(other.chat.log).toContainText("Sync listDone");
  });

  for (const [kind, asked] of [
    ["server", call("refund_ticket", { ticket: 7, amount: 10 })],
    ["browser", removeSocks],
  ] as const) {
    test(`show Done after a Stop in the one that missed the yes to a ${kind} call`, async ({
      page,
      context,
      chat,
      model,
    }) => {
      await model.will([asked]);
      await chat.send();
      await chat.answerable();
      const other = await restore(context, await savedIn(page), hearNothing);
      await other.chat.answerable();
      await chat.button("Confirm").click();
      await chat.done();
      await other.chat.button("Stop").click();
      await expect(other.chat.log).toContainText(/(ticket|item)Done/);
    });
  }

  test("in two browsers learn from the endpoint that a stopped refund was paid", async ({
    page,
    browser,
    chat,
    model,
  }) => {
    await model.will([call("refund_ticket", { ticket: 7, amount: 10 })]);
    await chat.send();
    await chat.answerable();
    const device = await browser.newContext();
    const other = await restore(device, await savedIn(page));
    await other.chat.answerable();
    await chat.button("Confirm").click();
    await chat.done();
    await other.chat.button("Stop").click();
    await other.chat.send("Well?");
    await other.chat.done();
    await expect(other.chat.log).toContainText("Refund ticketDone");
    expect(await model.results()).toEqual([expect.stringContaining("Refunded 10")]);
    await other.page.reload();
    await expect(other.chat.log).toContainText("Refund ticketDone");
    await device.close();
  });

  test("run nothing after a Stop in either", async ({ page, context, chat, model }) => {
    await model.will([removeSocks]);
    await chat.send();
    await chat.answerable();
    const other = await restore(context, await savedIn(page));
    await other.chat.answerable();
    await other.chat.button("Stop").click();
    await expect(chat.log).toContainText("Remove itemCancelled");
    await expect(chat.button("Send")).toBeVisible();
    expect(chat.posts).toBe(1);
  });
});

test.describe("a stored chat", () => {
  test.beforeEach(async ({ chat }) => void (await chat.openStored("surface=view&listens")));

  test("shows Done on a device that pressed Stop after another had confirmed", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([refund]);
    await chat.send();
    await chat.answerable();
    const { second, other } = await onAnotherDevice(page);
    await other.answerable();
    await chat.button("Confirm").click();
    await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
    await other.button("Stop").click();
    await expect(other.log).toContainText("may have taken effect");
    await model.release();
    await expect(other.log).toContainText("Refund slowlyDone");
    await expect(chat.log).toContainText("Refund slowlyDone");
    await second.context().close();
  });

  test("shows Done for a browser call that a device stopped after it had run", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([removeSocks]);
    await chat.send();
    await chat.answerable();
    const { second, other } = await onAnotherDevice(page);
    await other.answerable();
    await chat.button("Confirm").click();
    await chat.done();
    await other.button("Stop").click();
    await expect(other.log).toContainText(/Remove itemDone.*All done/);
    await expect(packingList(second)).toHaveText(["Passport", "Socks"]);
    await second.context().close();
  });

  test("shows Done for a browser call that another device stopped while it ran", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([sync, addHat]);
    await chat.send();
    await expect(chat.button("Finish sync")).toBeVisible();
    const { second, other } = await onAnotherDevice(page);
    await other.button("Stop").click();
    await expect(other.log).toContainText(/Sync listInterrupted/);
    await other.idle();
    await chat.button("Finish sync").click();
    await expect(other.log).toContainText(/Sync listDone.*Add itemNot run/);
    await expect(chat.log).toContainText(/Sync listDone.*Add itemNot run/);
    await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
    await second.context().close();
  });

  for (const kind of ["browser", "server"]) {
    for (const act of ["Stop", "a new message"]) {
      test(`keeps the result of a ${kind} tool that outlasts ${act}`, async ({
        page,
        context,
        chat,
        model,
      }) => {
        await model.will([kind === "browser" ? sync : call("refund_unasked", { ticket: 7 })]);
        await chat.send();
        if (kind === "browser") await expect(chat.button("Finish sync")).toBeVisible();
        else await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
        const other = new Chat(await context.newPage());
        await other.open(page.url());
        await expect(other.log).toContainText("Working");
        const stopped = chat.response("stop");
        // A message that is typed during a turn waits, and goes as soon as that is stopped.
        if (act !== "Stop") await chat.send("Never mind");
        await chat.button("Stop").click();
        await stopped;
        if (act !== "Stop") await chat.done();
        await expect(other.log).toContainText("may have taken effect");
        await (kind === "browser" ? chat.button("Finish sync").click() : model.release());
        for (const { log } of [chat, other]) await expect(log).toContainText(/(list|unasked)Done/);
        expect(await told(page)).toEqual([expect.stringContaining("done")]);
        await chat.send("Well?");
        await chat.done(act === "Stop" ? 1 : 2);
        expect(await model.results()).toEqual([expect.stringMatching(/"ok":true|has paid/)]);
      });
    }
  }

  test("asks again after a reload before a fill overwrites typing", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([WAIT, call("set_booking_fields", { values: { email: "ada@example.com" } })]);
    await page.goto(`${page.url()}#booking`);
    await page.reload();
    await expect(page.getByLabel("Email")).toBeVisible();
    await chat.send();
    await expect.poll(async () => (await model.report()).prompts).toHaveLength(1);
    await page.getByLabel("Email").pressSequentially("grace@");
    const asked = chat.response("ask");
    await model.release();
    await asked;
    await page.reload();
    await chat.answerable();
    await expect(page.getByLabel("Email")).toHaveValue("");
    await chat.button("Confirm").click();
    await expect(page.getByLabel("Email")).toHaveValue("ada@example.com");
  });

  test("runs nothing in a window that would not have asked, until someone answers", async ({
    page,
    context,
    chat,
    model,
  }) => {
    await model.will(["One", WAIT, removeSocks]);
    await chat.send();
    await expect(chat.log).toContainText("One");
    const second = await context.newPage();
    const other = new Chat(second);
    await other.open(page.url());
    await second.getByLabel("Ask before removing").uncheck();
    await model.release();
    await other.answerable();
    await expect(packingList(second)).toHaveText(["Passport", "Socks"]);
    await chat.button("Confirm").click();
    await other.done();
    await expect(packingList(page)).toHaveText(["Passport"]);
    await expect(packingList(second)).toHaveText(["Passport", "Socks"]);
  });

  test("that was left in mid-reply asks before its calls run", async ({ page, chat, model }) => {
    await model.will(["One", WAIT, addHat]);
    await chat.send();
    await expect(chat.log).toContainText("One");
    await chat.button("New chat").click();
    await model.release();
    const user = new URL(page.url()).searchParams.get("user");
    const list = { headers: { authorization: `Bearer ${user}` }, data: { op: "list" } };
    await expect
      .poll(async () => (await page.request.post("/api/chats", list)).json())
      .toMatchObject({ chats: [{ waiting: true }] });
    const asked = chat.response("ask");
    await openFromList(page, chat);
    await asked;
    await page.reload();
    await chat.answerable();
    await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
    await chat.button("Confirm").click();
    await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat"]);
  });
});

for (const kind of ["stored", "saved"]) {
  test(`the app hears of a failure in a ${kind} chat, but not of a model's mistake`, async ({
    page,
    chat,
    model,
  }) => {
    const mistakes = [
      call("find_booking", { code: [] }),
      call("add_item", { item: 1 }),
      call("fly"),
    ];
    await model.will(mistakes, [call("find_booking", { code: "X" })]);
    await (kind === "stored" ? chat.openStored("surface=view&listens") : chat.open(SAVED));
    await chat.send();
    await chat.done();
    expect(await told(page)).toEqual(["[find_booking failed]"]);
  });

  for (const [name, asked] of [
    ["refund_slowly", refund],
    ["sync_list", sync],
  ] as const) {
    test(`the app hears of ${name} after New chat has left its ${kind} chat`, async ({
      page,
      chat,
      model,
    }) => {
      await model.will([asked]);
      await (kind === "stored" ? chat.openStored("surface=view&listens") : chat.open(SAVED));
      await chat.send();
      if (asked === refund) {
        await chat.button("Confirm").click();
        await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
      } else {
        await expect(chat.button("Finish sync")).toBeVisible();
      }
      await chat.button("New chat").click();
      await (asked === refund ? model.release() : chat.button("Finish sync").click());
      await expect.poll(() => told(page)).toEqual([`[${name} done]`]);
      if (kind === "saved") return;
      await openFromList(page, chat);
      await chat.done();
      expect(await told(page)).toEqual([`[${name} done]`]);
    });
  }
}
