import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { Chat, call, storeChats, test, WAIT } from "./fixtures.js";

const saysDeleted = (page: Page) =>
  expect(page.getByRole("alert")).toHaveText("This chat was deleted.");

/** A request from another device, of which the page hears nothing. */
async function elsewhere(page: Page, data: object) {
  const headers = { authorization: `Bearer ${new URL(page.url()).searchParams.get("user")}` };
  return page.request.post("/api/chats", { headers, data });
}

async function storedIds(page: Page): Promise<string[]> {
  const { chats } = await (await elsewhere(page, { op: "list" })).json();
  return chats.map(({ id }: { id: string }) => id);
}

async function deleteElsewhere(page: Page) {
  const [id] = await storedIds(page);
  expect((await elsewhere(page, { op: "delete", id })).status()).toBe(204);
  return id;
}

test.describe("a chat that another device has deleted", () => {
  test.beforeEach(async ({ chat }) => {
    await chat.openStored();
    await chat.send("Secret");
    await chat.done();
  });

  test("says so, and a message returns to the box to start a new one", async ({
    page,
    chat,
    model,
  }, info) => {
    await deleteElsewhere(page);
    await chat.send("And then?");
    await saysDeleted(page);
    await expect(chat.box).toHaveValue("And then?");
    await expect(chat.log).not.toContainText(/Secret|And then/);
    expect(await storedIds(page)).toEqual([]);
    await page.screenshot({ path: info.outputPath("deleted.png") });
    expect(await violations(page)).toEqual([]);
    await chat.box.press("Enter");
    await expect(chat.log).toHaveText("You:And then?Assistant:All done.");
    expect((await model.newestPrompt()).user).toEqual([expect.stringMatching(/And then\?$/)]);
  });

  test("is not brought back by an edit, whose text goes to the box", async ({ page, chat }) => {
    await deleteElsewhere(page);
    await chat.button("Edit").click();
    await page.locator(".pilot-editor textarea").fill("Better");
    await page.keyboard.press("Enter");
    await saysDeleted(page);
    await expect(chat.box).toHaveValue("Better");
    expect(await storedIds(page)).toEqual([]);
  });

  for (const isIdUsedAgain of [false, true]) {
    test(`is not brought back by Regenerate${isIdUsedAgain ? ", though its id names a new chat" : ""}`, async ({
      page,
      chat,
      model,
    }) => {
      const id = await deleteElsewhere(page);
      const messages = [{ id: "new", role: "user", parts: [{ type: "text", text: "Fresh" }] }];
      if (isIdUsedAgain) await elsewhere(page, { id, messages });
      await chat.button("Regenerate").click();
      await saysDeleted(page);
      await expect(page.locator("body")).not.toContainText("Secret");
      await expect(chat.box).toHaveValue("");
      expect(await (await elsewhere(page, { op: "get", id })).text()).not.toContain("Secret");
      expect((await model.report()).prompts).toHaveLength(isIdUsedAgain ? 2 : 1);
    });
  }

  test("is not brought back by Retry", async ({ page, chat, model }) => {
    await model.will(["Half a", { fail: 500 }]);
    await chat.send("Another secret");
    await expect(chat.button("Retry")).toBeVisible();
    await page.reload();
    await expect(chat.button("Retry")).toBeVisible();
    await deleteElsewhere(page);
    await chat.button("Retry").click();
    await saysDeleted(page);
    await expect(page.locator("body")).not.toContainText(/secret/i);
    expect(await storedIds(page)).toEqual([]);
  });

  for (const answer of ["Confirm", "words"]) {
    test(`runs nothing for an answer by ${answer}`, async ({ page, chat, model }) => {
      await model.will([call("refund_ticket", { ticket: 7, amount: 10 })]);
      await chat.send("Refund it");
      await chat.answerable();
      await deleteElsewhere(page);
      await (answer === "words" ? chat.send("Not that one") : chat.button("Confirm").click());
      await saysDeleted(page);
      await expect(chat.box).toHaveValue(answer === "words" ? "Not that one" : "");
      expect([(await model.report()).refunds, await storedIds(page)]).toEqual([[], []]);
    });
  }

  test("says so when it is picked from a list that still has it", async ({ page, chat }) => {
    await storeChats(page, ["Other"]);
    await chat.button("Chats").click();
    const row = page.getByRole("button", { name: /^Other / });
    await expect(row).toBeVisible();
    await deleteElsewhere(page);
    await row.click();
    await saysDeleted(page);
  });
});

for (const when of ["at rest", "in mid-reply"]) {
  test(`a chat that another tab deletes ${when} says so at once, and keeps the draft`, async ({
    page,
    context,
    chat,
    model,
  }) => {
    await model.will(when === "at rest" ? ["So far"] : ["So far", WAIT]);
    const url = await chat.openStored();
    await chat.send("Secret");
    await expect(chat.log).toContainText("So far");
    await chat.box.fill("A draft");
    const second = await context.newPage();
    const other = new Chat(second);
    await other.open(url);
    await other.button("Chats").click();
    await second.getByRole("button", { name: /^Delete/ }).click();
    await other.button("Delete").click();
    await saysDeleted(page);
    await expect(chat.log).not.toContainText("Secret");
    await expect(chat.box).toHaveValue("A draft");
    await expect(second.getByRole("alert")).toBeHidden();
  });
}
