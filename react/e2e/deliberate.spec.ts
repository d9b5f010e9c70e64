// Only a deliberate act answers a question, and a question is in nobody's way.
import { expect, type Page } from "@playwright/test";
import { call, stopClock, test, WAIT } from "./fixtures.js";

const refund = (ticket: number) => call("refund_ticket", { ticket, amount: 500 });

async function centreOf(page: Page, name: string) {
  const box = await page.getByRole("button", { name }).boundingBox();
  if (!box) throw new Error(`"${name}" is not showing.`);
  return [box.x + box.width / 2, box.y + box.height / 2] as const;
}

for (const [form, query] of [
  ["on a card", ""],
  ["floating", ""],
  ["in a dialog", "modal"],
] as const) {
  test(`keys for the page do not answer a question ${form}`, async ({ page, chat, model }) => {
    await model.will([WAIT, refund(7)]);
    await chat.open(`/desk.html?${query}`);
    await chat.send();
    if (form === "floating") await chat.button("Close assistant").click();
    const note = page.getByLabel("Note");
    const press = async (key: string) => {
      await page.clock.runFor(250);
      await page.keyboard.press(key);
    };
    await note.pressSequentially("be");
    await stopClock(page);
    await model.release();
    while (!(await chat.confirmation.isVisible())) await page.clock.runFor(50);
    for (const key of "ginning") await press(key);
    if (form !== "in a dialog") await expect(note).toHaveValue("beginning");
    for (const key of ["Tab", "Tab", "Space", "Enter", "Escape"]) await press(key);
    for (let stop = 0; stop < 12; stop++) {
      await press("Tab");
      await expect(chat.confirmation.locator("button:focus, input:focus")).toHaveCount(0);
    }
    await page.clock.resume();
    expect(chat.posts).toBe(1);
    await chat.button("Confirm").click();
    await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
  });
}

test.describe("on a touch screen", () => {
  test.use({ viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true });

  for (const query of ["", "modal"]) {
    test(`further taps do not answer the next question ${query}`, async ({ page, chat, model }) => {
      await model.will([refund(7), refund(8)]);
      await chat.open(`/desk.html?${query}`);
      await chat.send();
      await expect(chat.confirmation).toContainText("1 of 2");
      await chat.answerable();
      await stopClock(page);
      await page.touchscreen.tap(...(await centreOf(page, "Confirm")));
      await expect(chat.confirmation).toContainText("2 of 2");
      for (const ms of [300, 450, 450]) {
        await page.clock.runFor(ms);
        await page.touchscreen.tap(...(await centreOf(page, "Confirm")));
      }
      await page.clock.resume();
      await chat.button("Cancel").tap();
      await chat.done();
      expect((await model.report()).refunds).toEqual([7]);
    });
  }
});

test("a double click does not answer an action's next prompt", async ({ page, chat, model }) => {
  await model.will([call("pick_desk"), call("pick_desk")]);
  await chat.open("/desk.html");
  await chat.send();
  await chat.answerable();
  await stopClock(page);
  await page.mouse.click(...(await centreOf(page, "North")));
  await expect(chat.confirmation).toContainText("2 of 2");
  await page.mouse.click(...(await centreOf(page, "North")));
  await page.clock.resume();
  await chat.button("Stop").click();
  await expect(chat.log).toContainText(/You answered:DeskNorth.*Pick deskCancelled/);
});

test("the page scrolls and Stop works while a question waits", async ({ page, chat, model }) => {
  await model.will([refund(7)]);
  await chat.open("/desk.html");
  await chat.send();
  await expect(chat.log.locator(".pilot-question")).toBeVisible();
  await expect(chat.box).toBeFocused();
  await page.mouse.move(200, 400);
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(300);
  await chat.button("Stop").click();
  await expect(chat.log).toContainText("Refund ticketCancelled");
  await expect(chat.confirmation).toBeHidden();
  expect((await model.report()).refunds).toEqual([]);
});

test("calls that are queued behind a question do not push it out of sight", async ({
  chat,
  model,
}) => {
  await model.will([1, 2, 3, 4, 5, 6, 7, 8].map(refund));
  await chat.open("/desk.html");
  await chat.send();
  await chat.answerable();
  await expect(chat.confirmation).toBeInViewport({ ratio: 1 });
});

test("a question floats while its chat is out of sight, with what was typed", async ({
  page,
  chat,
  model,
}) => {
  const floating = page.getByRole("heading", { name: "Refund ticket" });
  await model.will([refund(7)]);
  await chat.open("/desk.html?surface=view");
  await chat.send();
  await chat.answerable();
  await page.getByLabel("Amount").fill("50");
  await page.getByLabel("Note").click();
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await expect(floating).toBeInViewport();
  await page.evaluate(() => scrollTo(0, 0));
  await expect(chat.log.getByLabel("Amount")).toHaveValue("50");

  await chat.open("/desk.html");
  await chat.answerable();
  await page.getByLabel("Amount").fill("60");
  await chat.button("Close assistant").click();
  await expect(floating).toBeInViewport();
  await chat.button("Confirm").click();
  await expect.poll(() => model.results()).toEqual([expect.stringContaining("Refunded 60.0.")]);
});

test("a question floats over the list of chats", async ({ page, chat, model }) => {
  await model.will([refund(7)]);
  await chat.openStored("surface=modal");
  await chat.send();
  await chat.answerable();
  await chat.button("Chats").click();
  await expect(page.getByRole("heading", { name: "Refund ticket" })).toBeVisible();
  await chat.button("Confirm").click();
  await chat.done();
});

for (const make of ["Radix", "MUI", "Native"]) {
  for (const query of ["", "modal"]) {
    test(`questions work over a ${make} dialog ${query}`, async ({ page, chat, model }) => {
      const address = page.getByRole("textbox", { name: "Address" });
      await model.will([WAIT, refund(7), refund(8), call("pick_desk")]);
      await chat.open(`/desk.html?${query}`);
      await chat.send();
      await chat.button(make).click();
      await address.fill("Bergen");
      await model.release();
      await chat.answerable();
      if (!query) await expect(address).toBeFocused();
      await page.getByLabel("Amount").click();
      await page.keyboard.press("Backspace");
      await chat.button("Confirm").click();
      await expect(chat.confirmation).toContainText("Ticket8");
      await chat.answerable();
      if (query) await page.keyboard.press("Escape");
      else await chat.button("Cancel").click();
      await chat.button("North").click();
      await expect
        .poll(async () => (await model.results()).sort().join(" "))
        .toMatch(/Refunded 50\.0\..*User declined\..*North/s);
      await expect(address).toBeFocused();
      await expect(address).toHaveValue("Bergen");
    });
  }
}

test("a question follows a dialog that opens and closes", async ({ page, chat, model }) => {
  await model.will([refund(7)]);
  await chat.open("/desk.html");
  await chat.send();
  await chat.answerable();
  await chat.button("Radix").click();
  await expect(page.getByRole("dialog", { name: "Delivery" }).getByLabel("Amount")).toBeVisible();
  await page.keyboard.press("Escape");
  await chat.log.getByRole("button", { name: "Confirm" }).click();
  await chat.done();
});
