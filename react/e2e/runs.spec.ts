import { expect, type Page } from "@playwright/test";
import { Chat, call, packingList, test, WAIT } from "./fixtures.js";

const addHat = call("add_item", { item: "Hat" });
const refund = call("refund_ticket", { ticket: 7, amount: 10 });
const reconnecting = (page: Page) => page.getByRole("status").getByText("Reconnecting…");

/** Starts a chat, and opens it in a second tab too. */
async function twoTabs(page: Page, chat: Chat) {
  const url = await chat.openStored();
  await chat.send("Hello");
  await chat.done();
  const second = await page.context().newPage();
  const other = new Chat(second);
  await other.open(url);
  await other.done();
  return { second, other };
}

test.describe("a reload", () => {
  test("in mid-reply loses no word, and the page runs the call that follows", {
    tag: "@smoke",
  }, async ({ page, chat, model }) => {
    await model.will(["One", WAIT, " two", addHat]);
    await chat.openStored();
    await chat.send();
    await expect(chat.log).toContainText("One");
    await page.reload();
    await page.reload();
    await expect(chat.log).toContainText("One");
    await model.release();
    await chat.done();
    await expect(chat.log).toContainText(/^You:GoAssistant:One twoAdd itemDone/);
    await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat"]);
  });

  test("while a handler runs says so, and does not run it again", async ({ page, chat, model }) => {
    await model.will([call("sync_list")]);
    await chat.openStored();
    await chat.send();
    await expect(chat.button("Finish sync")).toBeVisible();
    await page.reload();
    await expect(chat.log).toContainText(/Sync listInterrupted.*may have taken effect/);
    await chat.send("Did it work?");
    await chat.done();
    await expect(chat.button("Finish sync")).toBeHidden();
    expect(await model.results()).toEqual([expect.stringContaining("may have taken effect")]);
  });

  test("after a Stop in mid-handler runs nothing that was queued", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([call("sync_list"), addHat, refund]);
    await chat.openStored();
    await chat.send();
    await expect(chat.log).toContainText(/Sync listWorking.*Add itemQueued.*Refund ticketQueued/);
    // The card says "Working" while the call is being claimed, before its handler starts.
    await expect(chat.button("Finish sync")).toBeVisible();
    const kept = chat.response("stop");
    await chat.button("Stop").click();
    await kept;
    await page.reload();
    await expect(chat.log).toContainText(
      /Sync listInterrupted.*Add itemCancelled.*Refund ticketCancelled/,
    );
    await chat.pause();
    expect((await model.report()).prompts).toHaveLength(1);
  });

  test("at an action's question asks it again", async ({ page, chat, model }) => {
    await model.will([call("remove_item", { item: "Socks" })]);
    await chat.openStored();
    await chat.send();
    await expect(chat.confirmation).toBeVisible();
    await page.reload();
    await chat.button("Confirm").click();
    await chat.done();
    await expect(packingList(page)).toHaveText(["Passport"]);
  });
});

test.describe("offline", () => {
  test("in mid-reply is quiet, and the reply is whole afterwards", async ({
    page,
    context,
    chat,
    model,
  }) => {
    await model.will(["One", WAIT, " two", WAIT, " three", addHat]);
    await chat.openStored();
    await chat.send();
    await expect(chat.log).toContainText("One");
    await context.setOffline(true);
    await expect(reconnecting(page)).toBeVisible();
    await model.release();
    await expect(chat.log).toHaveText("You:GoAssistant:One");
    await context.setOffline(false);
    await expect(chat.log).toHaveText("You:GoAssistant:One two");
    await expect(reconnecting(page)).toBeHidden();
    await model.release();
    await chat.done();
    await expect(chat.log).toContainText("One two threeAdd itemDone");
    await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat"]);
    expect((await model.report()).prompts).toHaveLength(2);
  });

  test("holds a message and an approval until the network is back", async ({
    page,
    context,
    chat,
    model,
  }) => {
    await model.will([refund]);
    await chat.openStored();
    await chat.idle();
    for (const act of [() => chat.send(), () => chat.button("Confirm").click()]) {
      await context.setOffline(true);
      await act();
      await expect(reconnecting(page)).toBeVisible();
      await context.setOffline(false);
      await expect(chat.confirmation.or(chat.log.getByText("All done."))).toBeVisible();
    }
    await chat.done();
    expect((await model.report()).refunds).toEqual([7]);
  });
});

test("a reply whose worker is killed is completed by the next", async ({
  page,
  site,
  chat,
  model,
}) => {
  await model.will(["Half a", WAIT]);
  await chat.openStored();
  await chat.send();
  await expect(chat.log).toContainText("Half a");
  await site.crash(() => expect(reconnecting(page)).toBeVisible());
  await expect(chat.log).toHaveText("You:GoAssistant:All done.", { timeout: 25_000 });
});

test("a device that is behind catches up when it sends", async ({ browser, chat, model }) => {
  await model.will(["First."], ["Second."]);
  const url = await chat.openStored();
  await chat.send("One");
  await expect(chat.log).toContainText("First.");
  const device = await browser.newContext();
  const other = new Chat(await device.newPage());
  await other.open(url);
  await other.button("Chats").click();
  await device.pages()[0]?.getByRole("button", { name: /^One / }).click();
  await other.send("Two");
  await expect(other.log).toContainText("Second.");
  await chat.send("Three");
  await expect(chat.log).toContainText(/One.*First.*Two.*Second.*Three.*All done/);
  await device.close();
});

test.describe("two tabs", () => {
  test("both show the reply, and its call runs in the one that sent it", async ({
    page,
    chat,
    model,
  }) => {
    const { second, other } = await twoTabs(page, chat);
    await model.will(["One", WAIT, addHat, call("sync_list")]);
    await chat.send();
    await expect(other.log).toContainText("You:GoAssistant:One");
    await model.release();
    await expect(other.log).toContainText(/Add itemDone.*Sync listWorking/);
    await chat.button("Finish sync").click();
    await chat.done(2);
    await other.done(2);
    await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat"]);
    await expect(packingList(second)).toHaveText(["Passport", "Socks"]);

    await chat.idle();
    await other.idle();
    const requests = () => chat.stored.length + other.stored.length;
    const before = requests();
    await page.waitForTimeout(1500);
    expect([requests(), chat.unfinished.size, other.unfinished.size]).toEqual([before, 0, 0]);
  });

  test("can each stop it", async ({ page, chat, model }) => {
    const { other } = await twoTabs(page, chat);
    await model.will(["One", WAIT]);
    await chat.send();
    await expect(other.log).toContainText("One");
    await other.button("Stop").click();
    await expect(chat.log).toContainText("OneStopped");
    await expect(other.log).toContainText("OneStopped");
    expect((await model.report()).abandoned).toBe(1);
  });

  test("both ask, and an answer in one closes the question in the other", {
    tag: "@smoke",
  }, async ({ page, chat, model }) => {
    const { other } = await twoTabs(page, chat);
    await model.will([refund]);
    await chat.send();
    await expect(chat.confirmation).toBeVisible();
    await other.button("Confirm").click();
    await expect(chat.confirmation).toBeHidden();
    await chat.done(2);
    expect((await model.report()).refunds).toEqual([7]);
  });

  test("become one, which takes the turn over", async ({ page, chat, model }) => {
    const { second, other } = await twoTabs(page, chat);
    await model.will(["One", WAIT, addHat]);
    await chat.send();
    await expect(other.log).toContainText("One");
    await page.close();
    await model.release();
    await expect(packingList(second)).toHaveText(["Passport", "Socks", "Hat"], { timeout: 15_000 });
    await other.done(2);
  });
});
