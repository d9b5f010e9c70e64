// The conversation moves only when its reader asks.
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { Chat, call, test, WAIT } from "./fixtures.js";

const LONG = Array.from({ length: 60 }, (_, at) => `Line ${at}.\n\n`).join("");

/** Scrolls up to the middle of a long reply. Returns a check that the view is still there. */
async function readBack(page: Page, chat: Chat) {
  const top = () => chat.log.evaluate((log) => log.scrollTop);
  await expect(chat.log.getByText("Line 59.")).toBeInViewport();
  await chat.log.evaluate((log) => log.scrollTo(0, 500));
  await expect(chat.button("Go to the newest message")).toBeVisible();
  return async () => {
    await chat.pause();
    expect(await top()).toBe(500);
    await expect(chat.button("Go to the newest message")).toBeVisible();
    expect(await violations(page)).toEqual([]);
  };
}

test("the view stays when a queued message goes and a question comes, until the reader sends", async ({
  page,
  chat,
  model,
}) => {
  await model.will([LONG, WAIT], [call("refund_ticket", { ticket: 7, amount: 40 })]);
  await chat.open();
  await chat.send("One");
  await chat.send("Two");
  const stays = await readBack(page, chat);
  await model.release();
  await chat.answerable();
  await stays();

  await chat.send("Not now");
  await expect(chat.log.getByText("All done.")).toBeInViewport();
});

test("the view stays when another tab sends", async ({ page, context, chat, model }) => {
  await model.will([LONG]);
  const url = await chat.openStored();
  await chat.send("One");
  const stays = await readBack(page, chat);
  const other = new Chat(await context.newPage());
  await other.open(url);
  await expect(other.button("Regenerate")).toBeVisible();
  await model.will(["So far. ", WAIT, "All done."]);
  await other.send("Two");
  await expect(chat.log).toContainText("So far.");
  await model.release();
  await chat.done();
  await stays();
});

for (const surface of ["sidebar", "modal"]) {
  test(`the view stays when the ${surface} is reopened, and one that was at the end keeps up`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([WAIT, LONG]);
    await chat.open(`/support.html?surface=${surface}`);
    await chat.send();
    await chat.button("Close assistant").click();
    await model.release();
    await expect(page.getByText("Line 59.")).toBeAttached();
    await chat.button("Open assistant").click();
    const stays = await readBack(page, chat);
    await chat.button("Close assistant").click();
    await chat.pause();
    await chat.button("Open assistant").click();
    await stays();

    await chat.button("Close assistant").click();
    await chat.button("Ask about 1").click();
    await expect(chat.log.getByText("All done.")).toBeInViewport();
  });
}
