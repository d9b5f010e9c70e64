import { expect } from "@playwright/test";
import { Chat, call, test } from "./fixtures.js";

const DIARY = "/diary.html?surface=view";

test.use({ timezoneId: "America/Chicago" });

test("a date, an intersection and a regex flag take valid input only", async ({ chat, model }) => {
  await model.will([
    call("book_day", { day: "2026-03-05" }),
    call("invite", { name: "Bo", nights: 2 }),
    call("redeem", { code: "ABC" }),
    call("book_day", { day: "2026-02-30" }),
    call("redeem", { code: "xyz" }),
  ]);
  await chat.open(DIARY);
  await chat.send();
  await chat.done();

  expect(await model.results()).toEqual([
    "Thu Mar 05 2026",
    "Bo stays 2 nights.",
    "Redeemed ABC.",
    expect.stringContaining("day: Not a date."),
    expect.stringContaining("code: Not one of our codes."),
  ]);
});

test("a state of a Date, a Set, a Map and a bigint is written back", async ({
  chat,
  model,
  page,
}) => {
  const seen = {
    starts: "2026-03-05T00:00:00",
    tags: ["work"],
    seats: { 12: "Ann" },
    cents: "9007199254740993",
  };
  await model.will([call("update_plan", { ...seen, tags: ["work", "rain"] })]);
  const request = page.waitForRequest((it) => it.postDataJSON()?.context);
  await chat.open(DIARY);
  await chat.send();
  expect((await request).postDataJSON().context.plan.value).toEqual(seen);

  await expect(chat.confirmation.getByRole("listitem")).toHaveText(["Tags Added rain at #2"]);
  await chat.answerable();
  await chat.button("Confirm").click();
  await expect(page.locator("h1")).toHaveText("Thu Mar 05 2026, 2, Ann, 9007199254740994");
});

// The `chat` fixture fails a test at any console error.
test("a schema that cannot work costs its action, and is named once", async ({ model, page }) => {
  const errors: string[] = [];
  page.on("console", (message) => {
    const isStatus = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isStatus) errors.push(message.text());
  });
  const chat = new Chat(page);
  await model.will([call("redeem", { code: "abc" })]);
  await chat.open(`${DIARY}&upload`);
  await chat.send();
  await chat.done();

  expect(await model.results()).toEqual(["Redeemed abc."]);
  expect((await model.newestPrompt()).tools).not.toContain("upload");
  expect(errors).toEqual([expect.stringMatching(/"upload".*needs a file/)]);
});

test("Retry works after the code for schemas failed to load", async ({ chat, page }) => {
  const code = /\/assets\/turn-code-/;
  await page.route(code, (route) => route.abort());
  await chat.open(DIARY);
  await chat.send();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");

  await page.unroute(code);
  await chat.button("Retry").click();
  await chat.done();
});
