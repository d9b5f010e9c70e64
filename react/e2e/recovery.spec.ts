import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { call, packingList, test, WAIT } from "./fixtures.js";

const addHat = call("add_item", { item: "Hat" });

test.describe("Stop", () => {
  test("ends the model's request, keeps its words, and the chat goes on", {
    tag: "@smoke",
  }, async ({ chat, model }) => {
    await model.will(["So far", WAIT, " and more"]);
    await chat.open();
    await chat.send();
    await expect(chat.log).toContainText("So far");
    await chat.button("Stop").click();
    await expect.poll(async () => (await model.report()).abandoned).toBe(1);
    await chat.send();
    await chat.done();
    await expect(chat.log).toContainText("So farYou:");
  });

  test("closes an open question, and runs nothing behind it", async ({ page, chat, model }) => {
    await model.will([call("pick_seat", { seats: ["Aisle"] }), addHat]);
    await chat.open();
    await chat.send();
    await expect(chat.button("Aisle")).toBeVisible();
    await chat.button("Stop").click();
    await expect(chat.button("Aisle")).toBeHidden();
    await chat.pause();
    expect(chat.posts).toBe(1);
    await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
  });

  test("leaves a late handler no request to start", async ({ chat, model }) => {
    await model.will([call("sync_list")]);
    await chat.open();
    await chat.send();
    await expect(chat.button("Finish sync")).toBeVisible();
    await chat.button("Stop").click();
    await chat.button("Finish sync").click();
    await chat.pause();
    expect(chat.posts).toBe(1);
    await chat.send();
    await chat.done();
    expect(await model.results()).toEqual(['{"ok":true}']);
  });
});

test.describe("a failure", () => {
  for (const [when, failing] of [
    ["before its first word", [{ fail: 429 }]],
    ["in mid-sentence", ["Half a", { fail: 429 }]],
  ] as const) {
    test(`of the follow-up ${when} is retried without running the handler again`, async ({
      page,
      chat,
      model,
    }) => {
      await model.will([addHat], [...failing]);
      await chat.open();
      await chat.send();
      await expect(page.getByRole("alert")).toHaveText(
        /^The model's provider [^{}]+ \(request \w+\)Retry$/,
      );
      await chat.button("Retry").click();
      await chat.done();
      await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat"]);
      expect(await model.results()).toEqual(['{"count":3}']);
      await expect(chat.log).not.toContainText("Half a");
      await expect(page.getByRole("alert")).toBeHidden();
    });
  }

  test("of the network loses no message", async ({ page, context, chat, model }) => {
    await chat.open();
    await chat.idle();
    await context.setOffline(true);
    await chat.send("Still there?");
    await expect(page.getByRole("alert")).toContainText("Check your connection.");
    await context.setOffline(false);
    await chat.button("Retry").click();
    await chat.done();
    expect((await model.newestPrompt()).user).toEqual([expect.stringMatching(/Still there\?$/)]);
  });
});

test("a chat that is reloaded at an open question runs nothing, and goes on", async ({
  page,
  chat,
  model,
}) => {
  const refund = call("refund_ticket", { ticket: 7, amount: 10 });
  await model.will([addHat, call("remove_item", { item: "Socks" }), refund]);
  await chat.open();
  await chat.send("Tidy up");
  await expect(chat.confirmation).toBeVisible();
  await chat.open();
  await expect(chat.log).toContainText("Tidy up");
  await chat.pause();
  expect(chat.posts).toBe(1);
  await chat.send();
  await chat.done();
  await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
  expect((await model.report()).refunds).toEqual([]);
  expect(await model.results()).toHaveLength(3);
});

test.describe("after a reload", () => {
  test("a reply that was cut says so, and the chat goes on from it", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([call("search_trains", { destination: "Bergen" })], ["So far", WAIT]);
    await model.release();
    await chat.open();
    await chat.send();
    await expect(chat.log).toContainText("So far");
    await chat.open();
    await expect(chat.log).toContainText(/Search trainsDone.*So far/);
    await expect(page.getByRole("alert")).toHaveText("The reply was interrupted.Retry");
    await chat.send();
    await chat.done();
    expect(await model.results()).toEqual(['["08:25 to Bergen"]']);
  });

  for (const [how, end, says] of [
    ["was cut", WAIT, /^The reply was interrupted\.Retry$/],
    ["failed", { fail: 429 }, /^The model's provider .* \(request \w+\)Retry$/],
  ] as const) {
    test(`a reply that ${how} has Retry, which runs nothing twice`, async ({
      page,
      chat,
      model,
    }) => {
      const refund = call("refund_ticket", { ticket: 7, amount: 10 });
      await model.will([addHat], [refund], ["Half a", end]);
      await chat.open("/?surface=view");
      await chat.send();
      await chat.answerable();
      await chat.button("Confirm").click();
      await expect(
        end === WAIT ? chat.log.getByText("Half a") : chat.button("Retry"),
      ).toBeVisible();
      for (const _ of ["once", "twice"]) {
        await page.reload();
        await expect(page.getByRole("alert")).toHaveText(says);
      }
      expect(await violations(page)).toEqual([]);
      await chat.button("Retry").dblclick();
      await chat.done();
      await expect(chat.log).not.toContainText("Half a");
      expect(await model.results()).toEqual(['{"count":3}', "Refunded 10.0."]);
      expect((await model.report()).refunds).toEqual([7]);
      // The list is the new page's, so a second run would show in it.
      await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
      await page.reload();
      await chat.done();
      await expect(page.getByRole("alert")).toBeHidden();
    });
  }

  test("Retry gets the result of an approved tool that was running", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([call("refund_slowly", { ticket: 7 })]);
    await chat.open("/?surface=view");
    await chat.send();
    await chat.answerable();
    await chat.button("Confirm").click();
    await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
    await page.reload();
    await model.release();
    await chat.button("Retry").click();
    await chat.done();
    expect(await model.results()).toEqual(["The bank has paid."]);
    expect((await model.report()).refunds).toEqual([7]);
  });

  test("a message with no reply yet has Retry, and one that the user stopped has none", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([WAIT], ["So far", WAIT]);
    await chat.open("/?surface=view");
    await chat.send("One");
    await expect.poll(async () => (await model.report()).prompts).toHaveLength(1);
    await page.reload();
    await chat.button("Retry").click();
    await expect(chat.log).toContainText("So far");
    await chat.button("Stop").click();
    await page.reload();
    await expect(chat.log).toHaveText("You:OneAssistant:So far");
    await expect(page.getByRole("alert")).toBeHidden();
  });
});

test("a new chat forgets the old one", async ({ chat, model }) => {
  await model.will(["So far", WAIT]);
  await chat.open();
  await chat.send("Old");
  await expect(chat.log).toContainText("So far");
  await chat.button("New chat").click();
  await chat.button("Pack for rain").click();
  await chat.done();
  expect((await model.newestPrompt()).user).toEqual([expect.stringMatching(/Pack for rain$/)]);
});
