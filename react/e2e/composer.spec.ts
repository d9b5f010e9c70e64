// The message box, in impatient hands.
import { expect, type Page, type Route } from "@playwright/test";
import { call, stopClock, test, WAIT } from "./fixtures.js";

const queued = (page: Page) =>
  page.getByRole("list", { name: "Will be sent next" }).getByRole("listitem");
const bubbles = (page: Page) => page.locator(".pilot-bubble");

for (const how of ["a double click", "two taps"]) {
  test(`${how} on Send is one message, and it runs`, async ({ page, chat, model }) => {
    await model.will(["So far. ", WAIT, "All done."]);
    await chat.open("/support.html");
    await chat.box.fill("Go");
    await stopClock(page);
    if (how === "a double click") await chat.button("Send").dblclick();
    else for (const name of ["Send", "Stop"]) await chat.button(name).dispatchEvent("click");
    await page.clock.resume();
    await chat.log.getByText("So far.").waitFor();
    await model.release();
    await chat.done();

    await expect(bubbles(page)).toHaveText(["Go"]);
  });
}

test("messages that are sent while a reply streams wait in sight, and go in order", async ({
  page,
  chat,
  model,
}) => {
  await model.will(["So far. ", WAIT, call("refund_ticket", { ticket: 7, amount: 40 })]);
  await chat.openStored();
  await chat.send("One");
  await chat.log.getByText("So far.").waitFor();
  for (const text of ["Two", "Tree", "Four"]) await chat.send(text);
  await expect(queued(page)).toHaveText(["Two", "Tree", "Four"]);
  await queued(page).nth(1).getByRole("button").click();
  await expect(chat.box).toHaveValue("Tree");
  await expect(chat.button("Stop")).toBeVisible();

  // They were written before the question, so they do not answer it.
  await model.release();
  await chat.answerable();
  await expect(queued(page)).toHaveCount(2);
  await chat.button("Confirm").click();
  await chat.done(3);

  await expect(bubbles(page)).toHaveText(["One", "Two", "Four"]);
  expect((await model.report()).refunds).toEqual([7]);
});

test("a waiting message stays through an error, goes after Stop, and never enters another chat", async ({
  page,
  chat,
  model,
}) => {
  await model.will([WAIT, { fail: 401 }], ["Again. ", WAIT], ["More. ", WAIT]);
  await chat.open("/support.html");
  await chat.send("One");
  await chat.send("Two");
  await model.release();
  await chat.button("Retry").click();
  await chat.log.getByText("Again.").waitFor();
  await expect(queued(page)).toHaveText(["Two"]);

  await chat.button("Stop").click();
  await chat.log.getByText("More.").waitFor();
  await expect(bubbles(page)).toHaveText(["One", "Two"]);

  await chat.send("Three");
  await chat.button("New chat").click();
  await expect(chat.box).toHaveValue("Three");
  await chat.pause();
  await expect(bubbles(page)).toHaveCount(0);
});

test("a message that is sent while its chat is opening waits in sight, and cancels no question", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("refund_ticket", { ticket: 7, amount: 40 })]);
  await chat.openStored();
  await chat.send("One");
  await chat.answerable();
  const held = new Promise<Route>((hold) => void page.route("**/api/chats", hold, { times: 1 }));
  await page.reload();
  await chat.send("Two");
  await expect(queued(page)).toHaveText(["Two"]);

  await (await held).continue();
  await chat.button("Confirm").click();
  await chat.done(2);
  expect((await model.report()).refunds).toEqual([7]);
});

test("a message that is sent while its chat is opening does not wait for an older failure", async ({
  page,
  chat,
  model,
}) => {
  await model.will([{ fail: 401 }]);
  await chat.openStored();
  await chat.send("One");
  await expect(chat.button("Retry")).toBeVisible();
  const held = new Promise<Route>((hold) => void page.route("**/api/chats", hold, { times: 1 }));
  await page.reload();
  await chat.send("Two");
  await expect(queued(page)).toHaveText(["Two"]);

  await (await held).continue();
  await chat.done();
  await expect(bubbles(page)).toHaveText(["One", "Two"]);
});

test("a message that is sent while its chat is opening stays if that fails, and goes after Retry", async ({
  page,
  chat,
}) => {
  await chat.openStored();
  await chat.send("One");
  await chat.done();
  const held = new Promise<Route>((hold) => void page.route("**/api/chats", hold, { times: 1 }));
  await page.reload();
  await chat.send("Two");

  await (await held).fulfill({ status: 403 });
  await expect(chat.button("Retry")).toBeVisible();
  await expect(queued(page)).toHaveText(["Two"]);
  await chat.button("Retry").click();
  await chat.done(2);
  await expect(bubbles(page)).toHaveText(["One", "Two"]);
});

for (const query of ["", "&chats"]) {
  test(`a message that is too large returns to the box, with those behind it${query && ", in a stored chat"}`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([WAIT, "All done."]);
    await chat.open(`/?surface=view&user=traveller-${crypto.randomUUID()}${query}`);
    for (const text of ["One", "Too large", "Three"]) await chat.send(text);
    await page.route("**/api/*", (route) =>
      route.request().postData()?.includes("Too large")
        ? route.fulfill({ status: 413 })
        : route.continue(),
    );
    await model.release();

    await expect(chat.box).toHaveValue("Too large\nThree");
    await expect(page.getByRole("alert")).toContainText("too large");
    await expect(bubbles(page)).toHaveText(["One"]);
  });
}

test("files can be dropped anywhere on the chat, and many leave Send in reach", async ({
  page,
  chat,
}) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await chat.open("/support.html?surface=view");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    for (let at = 0; at < 30; at++)
      transfer.items.add(new File(["a,b"], `${"quarterly-report-".repeat(1 + (at % 5))}${at}.csv`));
    return transfer;
  });
  const header = page.getByRole("heading", { name: "Assistant" });
  await header.dispatchEvent("dragenter", { dataTransfer });
  await expect(page.getByText("Drop files to attach them")).toBeVisible();
  await header.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("button", { name: /^Remove/ })).toHaveCount(30);
  await expect(page.getByText("Drop files to attach them")).toBeHidden();

  await chat.box.fill("line\n".repeat(20));
  const [view, send] = [
    await page.locator(".boxed").boundingBox(),
    await chat.button("Send").boundingBox(),
  ];
  if (!view || !send) throw new Error("The chat is not showing.");
  expect(send.y + send.height).toBeLessThan(view.y + view.height);
  for (const box of await page.locator("html, .pilot-attachments").all())
    expect(await box.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
});
