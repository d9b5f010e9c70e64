// Several calls of one tool are one question.
import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { call, packingList, stopClock, test } from "./fixtures.js";

const refunds = (...tickets: number[]) =>
  tickets.map((ticket) => call("refund_slowly", { ticket }));
const seats = (...all: string[]) => all.map((seat) => call("change_seat", { seat }));
const remove = (item: string) => call("remove_item", { item });

test("one is left out by keyboard, and Confirm is there at once", async ({ page, chat, model }) => {
  await model.will([remove("Socks"), remove("Passport")]);
  await chat.open();
  await chat.send();
  await chat.answerable();
  expect(await violations(page)).toEqual([]);

  await stopClock(page);
  await page.keyboard.press("Shift+Tab");
  for (let stop = 0; stop < 3; stop++) await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("checkbox", { name: "Passport" })).toBeFocused();
  await page.keyboard.press("Space");
  for (let stop = 0; stop < 3; stop++) await page.keyboard.press("Tab");
  await expect(chat.button("Confirm (1)")).toBeFocused();
  await page.clock.resume();
  await page.keyboard.press("Enter");
  await chat.done();
  await expect(packingList(page)).toHaveText(["Passport"]);
});

test("what is left out stays so when the question moves", async ({ page, chat, model }) => {
  await model.will(refunds(7, 8, 9));
  await chat.open();
  await chat.send();
  await page.getByRole("checkbox", { name: "Ticket 8" }).uncheck();
  await chat.button("Close assistant").click();
  await expect(page.locator(".pilot-floating")).toContainText("Confirm (2)");
  await chat.answerable();
  expect(await violations(page)).toEqual([]);
  await chat.button("Confirm (2)").click();
  await expect.poll(async () => (await model.report()).refunds.sort()).toEqual([7, 9]);
});

test("a double click does not confirm those that have changed", async ({ page, chat, model }) => {
  await model.will(seats("9C", "9D"));
  await chat.openStored();
  await chat.send();
  await chat.answerable();
  await page.request.post("/fee", { data: 25 });
  await chat.button("Confirm (2)").dblclick({ delay: 60 });
  await expect(chat.confirmation.getByRole("listitem").getByRole("alert")).toHaveCount(2);
  await expect(chat.confirmation).toContainText(/9C.*to 25.*9D.*to 25/);
  await chat.button("Cancel").click();
  await chat.done();
  expect((await model.results()).join()).not.toContain("Moved");
});

test("a second window learns of the answer, and nothing runs twice", async ({
  page,
  context,
  chat,
  model,
}) => {
  await model.will([remove("Socks"), remove("Passport")], refunds(7, 8));
  const url = await chat.openStored();
  await chat.send();
  await page.getByRole("checkbox", { name: "Socks" }).uncheck();
  await chat.button("Confirm (1)").click();
  await expect(chat.confirmation).toContainText("Ticket8");
  await expect(packingList(page)).toHaveText(["Socks"]);

  const other = await context.newPage();
  await other.goto(url);
  await other.getByRole("checkbox", { name: "Ticket 7" }).uncheck();
  await other.getByRole("button", { name: "Confirm (1)" }).click();
  await model.release();
  await page.bringToFront();
  await chat.done();
  await expect(chat.log).toContainText(/Refund slowlyDeclinedTicket7Refund slowlyDoneTicket8/);
  expect((await model.report()).refunds).toEqual([8]);
});
