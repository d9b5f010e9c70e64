import { expect, type Page } from "@playwright/test";
import { call, type test, WAIT } from "../../react/e2e/fixtures.js";

type Fixtures = Parameters<Parameters<typeof test.beforeEach>[1]>[0];

/** What stored chats ask of a host. The chat is open, and its page has a browser tool named `add_item`. */
export async function useStoredChats(
  page: Page,
  { chat, model }: Pick<Fixtures, "chat" | "model">,
): Promise<void> {
  const mislabelled: string[] = [];
  page.on("response", (response) => {
    const label = response.headers()["content-type"];
    if (response.status() === 204 && label) mislabelled.push(label);
  });

  await model.will([call("add_item", { item: "Hat" })]);
  await chat.send("Pack a hat");
  await chat.done();
  expect(await model.results()).toEqual([expect.stringContaining("count")]);

  await model.will([call("refund_ticket", { ticket: 7, amount: 10 })]);
  await chat.send("Refund it");
  await chat.answerable();
  await page.reload();
  await chat.answerable();
  await chat.button("Confirm").click();
  await chat.done(2);
  expect((await model.report()).refunds).toEqual([7]);

  await model.will(["One", WAIT, " two", WAIT, " never"]);
  await chat.button("New chat").click();
  await chat.send("Count");
  await expect(chat.log).toContainText("One");
  await page.reload();
  await expect(chat.log).toContainText("One");
  await model.release();
  await expect(chat.log).toContainText("One two");
  await chat.button("Stop").click();
  await expect(chat.log).toHaveText("You:CountAssistant:One twoStopped");
  await expect.poll(async () => (await model.report()).abandoned).toBe(1);

  await chat.button("Chats").click();
  const rows = page.getByRole("navigation", { name: "Chats" }).getByRole("listitem");
  await expect(rows).toHaveText([/^Count/, /^Pack a hat/]);
  await rows.getByRole("button", { name: /^Pack a hat / }).click();
  await chat.done(2);
  await expect(chat.log).not.toContainText("Interrupted");
  expect(mislabelled).toEqual([]);
}
