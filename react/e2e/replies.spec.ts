// The buttons under a reply.
import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { call, stopClock, test } from "./fixtures.js";

test("Copy takes all of a reply's text, as Markdown", async ({ page, context, chat, model }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await model.will([{ think: "Hm." }, "I will **close** it.", call("close_ticket", { id: 1 })]);
  await chat.open("/support.html");
  await chat.send();
  await chat.done();
  await stopClock(page);
  await chat.button("Copy reply").click();

  await expect(chat.button("Copied")).toBeVisible();
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(
    "I will **close** it.\n\nAll done.",
  );
});

for (const keeper of ["the page", "the server"]) {
  test(`a rating and its comment reach the log and outlive a reload, in a chat that ${keeper} keeps`, async ({
    page,
    chat,
    model,
  }) => {
    const ratings = () => expect.poll(async () => (await model.report()).ratings);
    const [good, bad] = [chat.button("Good reply"), chat.button("Bad reply")];
    const comment = page.getByLabel("Add a comment (optional)");
    await (keeper === "the page" ? chat.open("/?surface=view") : chat.openStored());
    await chat.send();
    await chat.done();

    await bad.dblclick();
    await comment.fill("Wrong <b>day</b>");
    await comment.press("Enter");
    await expect(chat.log.getByText("Thank you.")).toBeVisible();
    await expect(bad).toBeFocused();
    await ratings().toEqual(["down", 'down "Wrong <b>day</b>"']);

    await page.reload();
    await expect(bad).toHaveAttribute("aria-pressed", "true");
    await good.click();
    await good.click();
    await ratings().toEqual(["down", expect.anything(), "up", "none"]);
    await expect(chat.log.getByRole("button", { pressed: true })).toHaveCount(0);
  });
}

for (const how of ["click", "dblclick", "keyboard"] as const) {
  test(`after thumbs down by ${how}, what is typed is the comment`, async ({ page, chat }) => {
    const bad = chat.button("Bad reply");
    await chat.open("/?surface=view");
    await chat.send();
    await chat.done();
    await (how === "keyboard" ? bad.press("Space") : bad[how]());
    await page.keyboard.type("Not the right day");

    await expect(page.getByLabel("Add a comment (optional)")).toHaveValue("Not the right day");
    await expect(bad).toHaveAttribute("aria-pressed", "true");
    expect(await violations(page)).toEqual([]);
  });
}

test("a rating that did not arrive does not look given, and its comment is kept", async ({
  page,
  chat,
}) => {
  const comment = page.getByLabel("Add a comment (optional)");
  await chat.openStored();
  await chat.send();
  await chat.done();
  const rated = chat.response("rate");
  await chat.button("Bad reply").click();
  await rated;
  await page.route("**/api/chats", (route) => route.abort());

  await comment.fill("Wrong day");
  await comment.press("Enter");
  await expect(chat.log.getByRole("alert")).toHaveText("That was not saved. Try again.");
  await expect(comment).toHaveValue("Wrong day");
  await chat.button("Good reply").click();
  await expect(chat.log.getByRole("alert")).toBeVisible();
  await expect(chat.log.getByRole("button", { pressed: true })).toHaveAccessibleName("Bad reply");
});
