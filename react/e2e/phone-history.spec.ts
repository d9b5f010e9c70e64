// On a phone the chat fills the screen, so a reload keeps it and Back closes it.
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { type Chat, call, test } from "./fixtures.js";

test.use({ viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true });

const back = (page: Page) => page.evaluate(() => history.back());
const shows = (page: Page, name: string) => expect(page.locator("h1")).toHaveText(name);
const place = (page: Page) => page.evaluate(() => navigation.currentEntry?.index ?? -1);

/** Goes from the shop's home page to its cart. Returns the cart's place in the history. */
async function openCart(page: Page, hash = "") {
  await page.goto(`/shop.html${hash}`);
  await page.getByRole("link", { name: "Cart" }).tap();
  await shows(page, "cart");
  return place(page);
}

async function openChat(chat: Chat) {
  await chat.button("Open assistant").tap();
  await expect(chat.box).toBeVisible();
}

test("a reload keeps the chat open, Back closes it, and the next Back leaves the page", async ({
  page,
  chat,
}) => {
  await page.goto("/desk.html");
  await chat.open("/");
  await chat.send();
  await chat.done();
  await page.reload();
  await chat.done();
  expect(await violations(page)).toEqual([]);

  await page.goBack();
  await expect(chat.box).toBeHidden();
  await expect(page).toHaveTitle("Trip");
  await page.goForward();
  await expect(chat.box).toBeVisible();
  await page.goBack();
  await expect(chat.box).toBeHidden();
  await page.reload();
  await expect(chat.button("Open assistant")).toBeVisible();
  await page.goBack();
  await expect(page).toHaveTitle("Desk");
});

test("opening and closing leaves no entry behind, and the router hears nothing of it", async ({
  page,
  chat,
}) => {
  const cart = await openCart(page);
  const load = await page.locator("main").getAttribute("data-load");
  for (const close of [
    () => chat.button("Close assistant").tap(),
    () => page.keyboard.press("Escape"),
    () => back(page),
  ]) {
    await openChat(chat);
    await close();
    await expect(chat.box).toBeHidden();
    await expect.poll(() => place(page)).toBe(cart);
  }
  await chat.pause();
  expect(await page.locator("main").getAttribute("data-load")).toBe(load);
  await back(page);
  await shows(page, "home");
});

test("a chat that is closed and opened in one instant still has its entry", async ({
  page,
  chat,
}) => {
  await openCart(page);
  await openChat(chat);
  await page.evaluate(async () => {
    for (const name of ["Close", "Open"]) {
      document.querySelector<HTMLElement>(`[aria-label="${name} assistant"]`)?.click();
      await Promise.resolve();
    }
  });
  await chat.pause();
  await expect(chat.box).toBeVisible();
  await back(page);
  await expect(chat.box).toBeHidden();
  await shows(page, "cart");
});

for (const hash of ["", "#lazy"]) {
  test(`Back closes the chat under a guard for unsaved changes, and loses none ${hash}`, async ({
    page,
    chat,
  }) => {
    await openCart(page, hash);
    await page.getByLabel("Note").fill("Gift wrap");
    await openChat(chat);
    await back(page);
    await expect(chat.box).toBeHidden();
    await chat.pause();
    await expect(page.getByLabel("Note")).toHaveValue("Gift wrap");
    if (hash) return;

    await expect(page.getByText("You have unsaved changes.")).toBeHidden();
    await back(page);
    await expect(page.getByText("You have unsaved changes.")).toBeVisible();
    await shows(page, "cart");
  });
}

test("after the assistant has changed the page, each press of Back or Forward does one thing", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("open_page", { page: "orders" })]);
  await openCart(page);
  await openChat(chat);
  await chat.send();
  await chat.done();
  await shows(page, "orders");

  await back(page);
  await expect(chat.box).toBeHidden();
  await shows(page, "orders");
  for (const [step, name] of [
    [-1, "cart"],
    [-1, "home"],
    [1, "cart"],
    [1, "orders"],
  ] as const) {
    await page.evaluate((step) => history.go(step), step);
    await shows(page, name);
    await expect(chat.box).toBeHidden();
  }
});

test("closing the chat does not undo a URL that the app replaced meanwhile", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("open_page", { page: "orders", replace: true })]);
  await openCart(page);
  await openChat(chat);
  await chat.send();
  await chat.done();
  await chat.button("Close assistant").tap();
  await chat.pause();
  await shows(page, "orders");
  await expect(page).toHaveURL(/page=orders/);
});

test("a link that closes the chat still leads to its page", async ({ page, chat, model }) => {
  await model.will(["See [your orders](/shop.html?page=orders). All done."]);
  await openCart(page);
  await openChat(chat);
  await chat.send();
  await chat.done();
  await chat.log.getByRole("link").tap();
  await shows(page, "orders");
  for (const name of ["cart", "home"]) {
    await back(page);
    await shows(page, name);
    await expect(chat.box).toBeHidden();
  }
});

test("an app that keeps the open chat in its URL gets no second entry", async ({ page, chat }) => {
  await page.goto("/shop.html?page=help");
  const help = await place(page);
  await openChat(chat);
  await page.reload();
  await expect(chat.box).toBeVisible();
  expect(await place(page)).toBe(help + 1);
  await back(page);
  await expect(chat.box).toBeHidden();
  expect(await place(page)).toBe(help);
});

test("a reload opens a chat whose state the app keeps", async ({ page, chat }) => {
  await openCart(page);
  await openChat(chat);
  await page.reload();
  await expect(chat.box).toBeVisible();
  await back(page);
  await expect(chat.box).toBeHidden();
  await shows(page, "cart");
});

test("a chat beside the page adds no entry", async ({ page, chat }) => {
  await page.setViewportSize({ width: 1000, height: 700 });
  const cart = await openCart(page);
  await openChat(chat);
  expect(await place(page)).toBe(cart);
});
