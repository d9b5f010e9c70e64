// What must hold under every router, for the pages of page/routes/pages.tsx.
import { setTimeout } from "node:timers/promises";
import { expect, type Page } from "@playwright/test";
import { type Chat, call, type test } from "./fixtures.js";

type Model = Parameters<Parameters<typeof test.beforeEach>[1]>[0]["model"];

export const goTo = (path: string) => call("go_to", { path });

/** It comes well after the time for which a quiet page is given. */
export async function serveLateData(page: Page) {
  await page.route("**/data/*", async (route) => {
    await setTimeout(400);
    await route.fulfill({ body: `Late ${route.request().url().split("/").at(-1)}` });
  });
}

export async function useRoutes(page: Page, chat: Chat, model: Model) {
  const buy = call("buy");
  await model.will(
    [goTo("/admin")],
    [goTo("/orders?status=open")],
    [goTo("/items/1")],
    [buy],
    [goTo("/offer")],
    [buy],
  );
  await chat.send();
  await chat.done();
  const [home, , orders, item, , offer] = (await model.report()).prompts;
  expect(home?.user.join()).toContain('{"path":"/","page":"Home"}');
  expect(orders?.results.at(-1)).toContain("Late orders");
  expect(item?.results.at(-1)).toMatch(/"page":"One item".*Late item-1/s);
  expect(item?.results.at(-1)).not.toContain("Late orders");
  expect(offer?.results.at(-1)).toContain("Late item-2");
  expect(await model.results()).toEqual([
    expect.stringContaining("not one of the app's pages"),
    '{"ok":true,"path":"/orders"}',
    '{"ok":true,"path":"/items/1"}',
    "Bought Late item-1.",
    expect.stringContaining("The app went to /items/2 instead."),
    "Bought Late item-2.",
  ]);
  await expect(chat.log).toContainText("Went to /items/2");

  await page.getByLabel("Note").fill("Gift wrap");
  await model.will([goTo("/")], [goTo("/")]);
  await chat.send();
  await chat.answerable();
  await expect(chat.confirmation).toContainText("Note");
  await chat.button("Cancel").click();
  await expect.poll(async () => (await model.report()).prompts.length).toBe(2);
  await chat.answerable();
  await expect(page.getByLabel("Note")).toHaveValue("Gift wrap");
  await chat.button("Confirm").click();
  await chat.done(2);
  expect((await model.newestPrompt()).tools).not.toContain("buy");
}
