import { expect, type Page } from "@playwright/test";
import { Chat, call, packingList, storeChats, test, WAIT } from "./fixtures.js";

const addHat = call("add_item", { item: "Hat" });
const rows = (page: Page) => page.getByRole("navigation", { name: "Chats" }).getByRole("listitem");
const row = (page: Page, title: string) =>
  rows(page).getByRole("button", { name: new RegExp(`^${title} `) });

test("a chat outlives its server, and goes on in another browser", async ({
  page,
  browser,
  site,
  chat,
  model,
}) => {
  const noise = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 100 });
    const pixels = crypto.getRandomValues(new Uint8ClampedArray(160 * 100 * 4));
    canvas.getContext("2d")?.putImageData(new ImageData(pixels, 160), 0, 0);
    return canvas.toDataURL().split(",")[1] as string;
  });
  await model.will([addHat]);
  const url = await chat.openStored();
  const picture = { name: "map.png", mimeType: "image/png", buffer: Buffer.from(noise, "base64") };
  await page.locator("input[type=file]").setInputFiles(picture);
  await expect(chat.button("Remove map.png")).toBeVisible();
  await chat.send("Pack a hat");
  await chat.done();
  await site.crash();

  const second = await (await browser.newContext()).newPage();
  const other = new Chat(second);
  await other.open(url);
  await other.button("Chats").click();
  await row(second, "Pack a hat").click();
  await expect(other.log.getByRole("img", { name: "map.png" })).toHaveJSProperty(
    "naturalWidth",
    160,
  );
  await other.send("And now?");
  await other.done(2);
  const { user, files } = await model.newestPrompt();
  expect(user.join()).toMatch(/Pack a hat.*And now\?/s);
  expect(files).toEqual(["image/png"]);
  expect(await model.results()).toEqual(['{"count":3}']);
  await expect(packingList(second)).toHaveText(["Passport", "Socks"]);
  expect([...chat.stored, ...other.stored].filter((body) => body.includes(noise))).toHaveLength(1);
  await second.context().close();
});

test("a reply goes on through a reload and a switch of chats, and only Stop ends it", async ({
  page,
  chat,
  model,
}) => {
  await model.will(["One", WAIT, " two", WAIT, " three", WAIT, " four"]);
  await chat.openStored();
  await chat.box.fill("Count");
  await chat.button("Send").dblclick();
  await expect(chat.log).toContainText("One");
  await page.reload();
  await expect(chat.log).toContainText("One");
  await model.release();
  await expect(chat.log).toHaveText("You:CountAssistant:One two");

  await chat.button("New chat").click();
  await model.release();
  await chat.send("Other");
  await chat.done();
  await expect(chat.log).toHaveText("You:OtherAssistant:All done.");
  await chat.button("Chats").click();
  await row(page, "Count").click();
  await expect(chat.log).toHaveText("You:CountAssistant:One two three");
  expect((await model.report()).abandoned).toBe(0);

  await chat.button("Stop").click();
  await expect(chat.log).toHaveText("You:CountAssistant:One two threeStopped");
  expect((await model.report()).abandoned).toBe(1);
});

test("an approval survives a reload, and its tool runs once though the model fails", {
  tag: "@smoke",
}, async ({ page, chat, model }) => {
  const refund = call("refund_ticket", { ticket: 7, amount: 10 });
  await model.will([addHat, refund], ["Half a", { fail: 429 }], [{ fail: 429 }]);
  await chat.openStored();
  await chat.send();
  await expect(chat.confirmation).toBeVisible();
  await page.reload();
  await expect(chat.confirmation).toHaveAccessibleName("Refund ticket");
  await expect(chat.log).toContainText("Add itemDone");
  expect((await model.report()).refunds).toEqual([]);
  await chat.button("Confirm").click();
  await chat.button("Retry").click();
  await expect.poll(async () => (await model.report()).prompts).toHaveLength(3);
  await page.reload();
  await chat.button("Retry").click();
  await chat.done();
  await expect(chat.log).toContainText(/Add itemDone.*Refund ticketDone/);
  await expect(chat.log).not.toContainText("Half a");
  await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
  expect((await model.report()).refunds).toEqual([7]);
});

test("the list scrolls, and opens, renames and deletes by keyboard", async ({ page, chat }) => {
  await chat.openStored("surface=modal");
  await storeChats(
    page,
    Array.from({ length: 53 }, (_, at) => `Trip ${at}`),
  );
  await chat.button("Chats").press("Enter");
  await expect(rows(page)).toHaveCount(50);
  await page.keyboard.press("End");
  await expect(rows(page)).toHaveCount(53);

  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Enter");
  await page.keyboard.type("<b>Oslo</b>\n");
  await expect(chat.button("Rename <b>Oslo</b>")).toBeFocused();
  await press("Tab", "Enter", "Escape");
  await expect(chat.button("Delete <b>Oslo</b>")).toBeFocused();
  await press("Tab", "Enter");
  await expect(chat.log).toContainText("Trip 51");
  await expect(chat.box).toBeFocused();
  await chat.box.fill("A draft");

  await chat.button("Chats").press("Enter");
  await chat.button("Delete Trip 51").press("Enter");
  await press("Tab", "Enter");
  await expect(row(page, "Trip 50")).toBeFocused();
  await press("Escape");
  await expect(chat.button("Chats")).toBeFocused();
  await expect(chat.log).toContainText("Where are we going?");
  await expect(chat.box).toHaveValue("A draft");

  await page.reload();
  await chat.button("Open assistant").click();
  await chat.button("Chats").dblclick();
  await expect(rows(page).locator("bdi").nth(0)).toHaveText("<b>Oslo</b>");
  await expect(rows(page).locator("bdi").nth(1)).toHaveText("Trip 50");
});

test("editing and regenerating make branches, and the chat goes on from the one that shows", {
  tag: "@smoke",
}, async ({ page, chat, model }) => {
  await model.will(["By train."], ["By boat."], ["By plane."]);
  await chat.openStored();
  await chat.send("To Bergen");
  await chat.button("Regenerate").dblclick();
  await expect(chat.log).toHaveText("You:To BergenAssistant:By boat.2 of 2");
  await chat.button("Previous version").press("Enter");
  await expect(chat.log).toHaveText("You:To BergenAssistant:By train.1 of 2");
  await expect(chat.button("Previous version")).toBeFocused();

  await chat.button("Edit").press("Enter");
  await page.keyboard.press("Escape");
  await expect(chat.button("Edit")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.type(", fast\n");
  await expect(chat.box).toBeFocused();
  await expect(chat.log).toHaveText("You:To Bergen, fast2 of 2Assistant:By plane.");

  await page.reload();
  await chat.button("Previous version").click();
  await chat.send("Thanks");
  await chat.done();
  await expect(chat.log).toContainText("You:To Bergen1 of 2Assistant:By");
  const { prompts } = await model.report();
  expect(prompts).toHaveLength(4);
  expect(prompts[3]?.user.join()).not.toContain("fast");
});

test("another user's sign-in clears the screen, and gets nothing of the last one", async ({
  page,
  context,
  site,
  chat,
  model,
}) => {
  await model.will(["Secret reply", call("refund_ticket", { ticket: 7, amount: 10 })]);
  await chat.openStored();
  await chat.send("Secret question");
  await expect(chat.confirmation).toBeVisible();
  await context.addCookies([{ name: "user", value: "traveller-next", url: site.url }]);
  await chat.button("Confirm").click();
  await expect(chat.log).toContainText("Someone else has signed in");
  await expect(page.locator("body")).not.toContainText("Secret");
  await chat.button("Chats").click();
  await expect(page.getByText("No chats yet.")).toBeVisible();
  expect((await model.report()).refunds).toEqual([]);
});
