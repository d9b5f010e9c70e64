import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { call, packingList, stopClock, test } from "./fixtures.js";

const DECLINED = '{"ok":false,"reason":"User declined."}';
const remove = (item: string) => call("remove_item", { item });
const refund = (ticket: number) => call("refund_ticket", { ticket, amount: 10 });

test("one approval covers one call, even on a double click", async ({ page, chat, model }) => {
  await model.will([remove("Socks")], [remove("Passport")]);
  await chat.open();
  await chat.send();
  await chat.button("Confirm").dblclick({ delay: 60 });
  await expect(chat.confirmation).toContainText("Passport");
  await chat.button("Cancel").click();
  await chat.done();
  await expect(packingList(page)).toHaveText(["Passport"]);
  expect(await model.results()).toEqual(['{"ok":true}', DECLINED]);
});

test("a question is answered by keyboard, and the focus comes back", async ({
  page,
  chat,
  model,
}) => {
  await model.will([remove("Socks")], [remove("Passport")]);
  await chat.open();
  await chat.send();
  for (const [item, answer] of [
    ["Socks", "Cancel"],
    ["Passport", "Confirm"],
  ] as const) {
    await expect(chat.confirmation).toContainText(item);
    await chat.answerable();
    await page.keyboard.press("Shift+Tab");
    await expect(chat.button("Confirm")).toBeFocused();
    if (answer === "Cancel") await page.keyboard.press("Shift+Tab");
    await expect(chat.button(answer)).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(chat.box).toBeFocused();
  }
  await chat.done();
  await expect(packingList(page)).toHaveText(["Socks"]);
});

test("Confirm is next to the message box, but not for someone who is typing", async ({
  page,
  chat,
  model,
}) => {
  await model.will([refund(7), refund(8)]);
  await chat.open();
  await chat.send();
  await chat.answerable();
  await page.keyboard.press("Shift+Tab");
  await expect(chat.button("Confirm")).toBeFocused();
  expect(await violations(page)).toEqual([]);

  await stopClock(page);
  await page.keyboard.type("no not that");
  await expect(chat.box).toHaveValue("no not that");
  await page.keyboard.press("Shift+Tab");
  await expect(chat.button("Attach files")).toBeFocused();
  await expect(chat.confirmation).toContainText("1 of 2");
});

test("the message box says what sending will do to the question", async ({ page, chat, model }) => {
  await model.will([refund(7)], [call("pick_seat", { seats: ["Aisle"] })]);
  await chat.open();
  await chat.send();
  await chat.answerable();
  await expect(page.getByText("declines what is waiting, even if it says yes")).toBeInViewport();
  await expect(chat.box).toHaveAccessibleDescription(/declines/);
  expect(await violations(page)).toEqual([]);

  const file = { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(chat.box).toHaveAccessibleDescription(/cancels/);
  await chat.button("Remove a.txt").click();
  await chat.send("yes");
  await expect(chat.log).toContainText(/Refund ticketDeclined/);

  await expect(chat.button("Aisle")).toBeVisible();
  await expect(chat.box).toHaveAccessibleDescription(/cancels/);
  await chat.send("Any");
  await chat.done();
  await expect(chat.log).toContainText(/Pick seatCancelled/);
  await expect(chat.box).toHaveAccessibleDescription("");
});

for (const surface of ["sidebar", "modal"]) {
  test(`Escape cancels one modal question at a time, and leaves the ${surface} open`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([remove("Socks"), remove("Passport")], [remove("Hat")]);
    await chat.open(`/?modal&surface=${surface}`);
    await chat.send();
    for (const item of [/Socks.*Passport/, "Hat"]) {
      await expect(page.getByRole("alertdialog")).toContainText(item);
      await chat.answerable();
      await page.keyboard.press("Escape");
    }
    await chat.done();
    expect(await model.results()).toEqual([DECLINED, DECLINED, DECLINED]);
  });
}

test("a held Escape does not close the chat behind a modal question", async ({
  page,
  chat,
  model,
}) => {
  await model.will([remove("Socks")]);
  await chat.open("/?modal");
  await chat.send();
  await chat.answerable();
  await page.keyboard.down("Escape");
  await expect(chat.box).toBeFocused();
  await page.keyboard.down("Escape");
  await chat.done();
});

test("nobody is asked about arguments that only the page can tell are wrong", async ({
  chat,
  model,
}) => {
  await model.will([remove("Cat")]);
  await chat.open();
  await chat.send();
  await chat.done();
  expect(await model.results()).toEqual([expect.stringContaining("Cats stay at home.")]);
});

test("an action that stops being mutating runs without a question", async ({
  page,
  chat,
  model,
}) => {
  await model.will([remove("Socks")]);
  await chat.open();
  await page.getByLabel("Ask before removing").uncheck();
  await chat.send();
  await chat.done();
  await expect(packingList(page)).toHaveText(["Passport"]);
});

test("server tools ask in the same way, beside browser tools", { tag: "@smoke" }, async ({
  chat,
  model,
}) => {
  await model.will([refund(7), remove("Socks"), refund(8)]);
  await chat.open();
  await chat.send();
  for (const [about, answer] of [
    ["Ticket7", "Confirm"],
    ["Socks", "Confirm"],
    ["Ticket8", "Cancel"],
  ] as const) {
    await chat.confirmation
      .filter({ hasText: about })
      .getByRole("button", { name: answer })
      .click();
  }
  await chat.done();
  expect((await model.report()).refunds).toEqual([7]);
  expect((await model.results()).sort()).toEqual([
    "Refunded 10.0.",
    "User declined.",
    '{"ok":true}',
  ]);
  await expect(chat.log).toContainText("Declined");
  expect(chat.posts).toBe(2);
});

test("the app's own confirmation can be reached from a modal chat", async ({ chat, model }) => {
  await model.will([refund(7)]);
  await chat.open("/?surface=modal&ownConfirm");
  await chat.send();
  await chat.button("Yes").click();
  await chat.done();
  expect((await model.report()).refunds).toEqual([7]);
});
