// A write whose request got no answer may have taken effect, whatever its handler made of that.
import { expect, type Page } from "@playwright/test";
import { call, test } from "./fixtures.js";

const at = (how: string) =>
  `/forms.html?surface=view&form=member&user=traveller-${crypto.randomUUID()}&${how}`;
const card = (page: Page) => page.locator(".pilot-tool");
const INTERRUPTED = /Interrupted.*It may have taken effect\./;

/** Chromium runs no new timer on a busy page that is unloading. */
function keepBusy(): void {
  setInterval(() => {
    const end = performance.now() + 60;
    while (performance.now() < end);
  });
}

for (const tool of ["add_member", "submit_form"]) {
  test.describe(tool, () => {
    test.beforeEach(({ model, chat: _ }) => model.will([call(tool)]));

    for (const how of ["saves=mutateAsync", "saves=caught&client=early", "saves=swallowed"]) {
      test(`may have taken effect if a reload cuts it off: ${how}`, async ({ page, chat }) => {
        await page.route("/members", () => {});
        await chat.open(at(how));
        await chat.send();
        await Promise.all([page.waitForRequest("/members"), chat.button("Confirm").click()]);
        await page.evaluate(keepBusy);
        await page.reload();
        await expect(card(page)).toHaveText(INTERRUPTED);
      });
    }

    test("is done if its own handler ends by loading another page", async ({ page, chat }) => {
      await page.route("/members", (route) => route.fulfill({ status: 201 }));
      await chat.open(at("saves=leaves&client=early"));
      await chat.send();
      await chat.button("Confirm").click();
      await page.waitForURL(/&left/);
      await expect(card(page)).toHaveAttribute("data-status", "done");
    });

    for (const how of [
      "saves=mutateAsync&chats",
      "saves=mutateAsync&client=early",
      "saves=caught&client=xhr",
      "saves=mutate&errors=field",
    ]) {
      test(`may have taken effect if its connection drops: ${how}`, async ({
        page,
        chat,
        model,
      }) => {
        await page.route("/members", (route) => route.abort("connectionreset"));
        await chat.open(at(how));
        await chat.send();
        await chat.button("Confirm").click();
        await chat.done();
        expect(await model.results()).toEqual([expect.stringContaining("may have taken effect")]);
        await expect(card(page)).toHaveText(INTERRUPTED);
        await page.reload();
        await expect(card(page)).toHaveText(INTERRUPTED);
      });
    }

    for (const [status, text] of [
      [504, INTERRUPTED],
      [409, /Failed.*The request timed out\.$/],
    ] as const) {
      test(`goes by the status ${status}, and not by its words`, async ({ page, chat }) => {
        const body = "The request timed out.";
        await page.route("/members", (route) => route.fulfill({ status, body }));
        await chat.open(at("saves=mutateAsync"));
        await chat.send();
        await chat.button("Confirm").click();
        await chat.done();
        await expect(card(page)).toHaveText(text);
      });
    }
  });
}

test("an action that gives up waiting for its request may have taken effect", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("add_member")]);
  await page.route("/members", () => {});
  await chat.open(at("saves=raced"));
  await chat.send();
  await chat.button("Confirm").click();
  await expect(card(page)).toHaveText(INTERRUPTED);
});
