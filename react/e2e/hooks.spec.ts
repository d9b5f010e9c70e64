import { expect } from "@playwright/test";
import { call, packingList, test } from "./fixtures.js";

test.describe("usePilotState", () => {
  test("the model reads a list, and replaces it once the user has seen what changes", {
    tag: "@smoke",
  }, async ({ page, chat, model }) => {
    await model.will([call("update_items", { value: ["Passport", "Boots", "Map"] })]);
    await chat.open();
    await chat.send();
    await expect(chat.confirmation.getByRole("paragraph")).toHaveText("The packing list.");
    await expect(chat.confirmation.getByRole("deletion")).toHaveText(["Socks"]);
    await expect(chat.confirmation.getByRole("insertion")).toHaveText(["Boots", "Map"]);
    await chat.button("Confirm").click();
    await chat.done();

    await expect(packingList(page)).toHaveText(["Passport", "Boots", "Map"]);
    await expect(chat.log.getByRole("deletion")).toHaveText(["Socks"]);
    const [before, after] = (await model.report()).prompts;
    expect(before?.user[0]).toContain('["Passport","Socks"]');
    expect(before?.tools).not.toContain("update_page");
    expect(after?.results[0]).toContain('["Passport","Boots","Map"]');
    expect(after?.user[0]).not.toContain("Socks");
  });

  test("state that has not changed keeps its place in the prompt", async ({ chat, model }) => {
    await chat.open();
    await chat.send("One");
    await chat.done();
    await chat.send("Two");
    await chat.done(2);
    expect((await model.newestPrompt()).user).toEqual([expect.stringContaining("Socks"), "Two"]);
    await expect(chat.log).toHaveText("You:OneAssistant:All done.You:TwoAssistant:All done.");
  });
});

test.describe("usePilotAction", () => {
  test("each call of a step runs once, and sees the one before", { tag: "@smoke" }, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([call("add_item", { item: "Hat" }), call("add_item", { item: "Map" })]);
    await chat.open();
    await chat.send();
    await chat.done();
    await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat", "Map"]);
    expect(await model.results()).toEqual(['{"count":3}', '{"count":4}']);
    expect((await model.report()).prompts).toHaveLength(2);
  });

  test("a model's slip is corrected on the server, and shown quietly", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([call("add_item", { thing: 1 })], [call("add_item", { item: "Hat" })]);
    await chat.open();
    await chat.send();
    await chat.done();
    await expect(packingList(page)).toHaveText(["Passport", "Socks", "Hat"]);
    await expect(chat.log).toContainText("Not run");
    await expect(chat.log).not.toContainText(/schema|Failed/);
  });

  test("a result with a cycle and a BigInt reaches the model", async ({ chat, model }) => {
    await model.will([call("weigh_bag")]);
    await chat.open();
    await chat.send();
    await chat.done();
    expect(await model.results()).toEqual(['{"grams":"9007199254740993","inside":"[Circular]"}']);
  });

  test("the newer of two namesakes answers until it unmounts", async ({ page, chat, model }) => {
    const add = [call("add_item", { item: "Hat" })];
    await model.will(add, ["All done."], add);
    await chat.open();
    const warned = page.waitForEvent("console", (message) => message.type() === "warning");
    await page.getByLabel("Shop").check();
    expect((await warned).text()).toContain('"add_item" is registered twice');
    await chat.send();
    await chat.done();
    await page.getByLabel("Shop").uncheck();
    await chat.send();
    await chat.done(2);
    expect(await model.results()).toEqual(["In the basket.", '{"count":3}']);
  });
});

test.describe("renderAndWait", () => {
  const pick = call("pick_seat", { seats: ["Window", "Aisle"] });

  test("no request leaves until every call of the step has its answer", async ({ chat, model }) => {
    await model.will([call("add_item", { item: "Hat" }), pick, pick]);
    await chat.open();
    await chat.send();
    await chat.log.getByRole("button", { name: "Aisle" }).click();
    await expect(chat.button("Skip")).toBeVisible();
    await chat.pause();
    expect(chat.posts).toBe(1);
    await chat.button("Skip").click();
    await chat.done();
    expect(await model.results()).toEqual([
      '{"count":3}',
      '{"seat":"Aisle"}',
      '{"ok":false,"reason":"User cancelled."}',
    ]);
  });

  test("unmounting settles the waiting call", async ({ page, chat, model }) => {
    await model.will([pick]);
    await chat.open();
    await chat.send();
    await expect(chat.button("Aisle")).toBeVisible();
    await page.getByLabel("Seats").uncheck();
    await chat.done();
    expect(await model.results()).toEqual(['{"ok":false,"reason":"Action unmounted."}']);
  });

  test("the question stays on screen when the chat is closed", async ({ chat, model }) => {
    await model.will([pick]);
    await chat.open();
    await chat.send();
    await expect(chat.button("Aisle")).toBeVisible();
    await chat.button("Close assistant").click();
    await chat.button("Window").click();
    await expect.poll(() => model.results()).toEqual(['{"seat":"Window"}']);
  });

  test("the user may answer in words instead", async ({ chat, model }) => {
    await model.will([pick]);
    await chat.open();
    await chat.send();
    await expect(chat.button("Aisle")).toBeVisible();
    await chat.send("Any seat");
    await chat.done();
    await expect(chat.button("Aisle")).toBeHidden();
    expect(await model.results()).toEqual(['{"ok":false,"reason":"User cancelled."}']);
  });
});

test("after navigating, the model has the new page's state, tools and instructions", async ({
  chat,
  model,
}) => {
  await model.will([call("open_page", { page: "booking" })]);
  await chat.open();
  await chat.send();
  await chat.done();
  const [before, after] = (await model.report()).prompts;
  expect(before?.instructions).toContain("You are on the packing page.");
  expect(after?.instructions).toContain("You are on the booking page.");
  expect(after?.instructions).not.toContain("packing page");
  expect(after?.tools).toContain("submit_booking");
  expect(after?.tools).not.toContain("add_item");
  expect(after?.results[0]).toContain(': "booking"');
});

test("inspect_context tells the model what is mounted", async ({ page, chat, model }) => {
  await model.will([call("inspect_context", { filter: "forms" })]);
  await chat.open("/#booking");
  await expect(page.getByLabel("Email")).toBeVisible();
  await chat.send();
  await chat.done();
  const fields = ["email", "address.city", "guests", "guests.0.name"];
  expect(await model.results()).toEqual([JSON.stringify({ forms: [{ name: "booking", fields }] })]);
});
