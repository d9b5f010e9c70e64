// The page changes under a form's question. The question stays, and offers only what can run.
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { call, test } from "./fixtures.js";

const at = (form: string) =>
  `/forms.html?surface=view&user=traveller-${crypto.randomUUID()}&form=${form}`;
const card = (page: Page) => page.locator(".pilot-tool");

/** Returns the bodies that the API has got. It answers once `held` resolves. */
async function serveMembers(page: Page, held?: Promise<void>) {
  const posts: unknown[] = [];
  await page.route("/members", async (route) => {
    posts.push(route.request().postData());
    await held;
    await route.fulfill({ status: 201 });
  });
  return posts;
}

test.beforeEach(({ model, chat: _ }) => model.will([call("submit_form")]));

for (const how of ["saves=mutateAsync&chats", "saves=mutate"]) {
  test(`a form that the user has saved is not saved again: ${how}`, async ({
    page,
    chat,
    model,
  }) => {
    const posts = await serveMembers(page);
    await chat.open(at(`member&${how}`));
    await chat.send();
    await chat.answerable();
    await chat.button("Save").click();
    await expect(chat.confirmation).toContainText("You have submitted the form yourself");
    await expect(chat.button("Confirm")).toHaveCount(0);
    await chat.answerable();
    expect(await violations(page, ".pilot")).toEqual([]);
    await chat.button("Cancel").click();
    await chat.done();
    expect(await model.results()).toEqual([
      expect.stringContaining("submitted the form themselves"),
    ]);
    await page.reload();
    await expect(card(page)).toHaveText(/^Submit formCancelledYou submitted the form yourself/);
    expect(posts).toHaveLength(1);
  });
}

test("nor if they save it between their approval and its start", async ({ page, chat }) => {
  const posts = await serveMembers(page);
  await page.route("/api/chats", async (route) => {
    if (route.request().postDataJSON().answered) await chat.button("Save").click();
    await route.continue();
  });
  await chat.open(at("member&saves=mutate&chats"));
  await chat.send();
  await chat.button("Confirm").click();
  await chat.done();
  expect(posts).toHaveLength(1);
  await expect(card(page)).toHaveText(/^Submit formCancelledYou submitted the form yourself/);
});

test("an attempt of the user's that was not valid does not count", async ({ page, chat }) => {
  const posts = await serveMembers(page);
  await chat.open(at("member&saves=mutateAsync"));
  await chat.send();
  await chat.answerable();
  await page.getByLabel("Full name").fill("");
  await chat.button("Save").click();
  await expect(page.getByLabel("Full name")).toBeFocused();
  await page.getByLabel("Full name").fill("Bo");
  await chat.button("Confirm").click();
  await chat.done();
  expect(posts).toEqual(['{"name":"Bo","key":""}']);
});

test("Confirm waits while the form's own button is disabled", async ({ page, chat }) => {
  let release!: () => void;
  await serveMembers(page, new Promise((resolve) => (release = resolve)));
  await chat.open(at("member&saves=mutate&client=early"));
  await chat.button("Save").click();
  await chat.send();
  await expect(chat.confirmation).toContainText("submit button is disabled");
  await expect(chat.button("Confirm")).toHaveCount(0);
  release();
  await expect(chat.button("Confirm")).toBeVisible();
});

test("a submit that does not ask stops at a disabled button, and says what is not valid", async ({
  page,
  chat,
}) => {
  await chat.open(at("member&saves=mutate&untilValid&unasked"));
  await page.getByLabel("Full name").fill("");
  await chat.send();
  await chat.done();
  await expect(card(page)).toHaveText(
    /Failed.*Give a name\.The form's submit button is disabled\.$/,
  );
});

for (const place of ["in=dialog&open&isOpen", "in=hidden"]) {
  test.describe(`a form that closes: ${place}`, () => {
    test.beforeEach(async ({ chat, model }) => {
      await chat.open(at(`profile&${place}`));
      if (place.includes("open")) await model.will([call("open_form")], [call("submit_form")]);
      else await chat.button("Change").click();
      await chat.send();
      await chat.answerable();
      await chat.button("Close").click();
      await expect(chat.confirmation).toContainText("The form is closed.");
      await expect(chat.button("Confirm")).toHaveCount(0);
    });

    test("can be confirmed once it is open again", async ({ page, chat }) => {
      await chat.button("Change").click();
      await chat.button("Confirm").click();
      await expect(page.locator("output")).toHaveText('{"name":"Ada"}');
    });

    test("is the reason that the card and the model give", async ({ page, chat, model }) => {
      await chat.send("Leave it");
      await chat.done();
      expect((await model.results()).at(-1)).toMatch(/not showing.*Leave it/);
      await expect(card(page).last()).toHaveText(
        "Submit formCancelledYou said: Leave itThe form is not open.",
      );
    });
  });
}
