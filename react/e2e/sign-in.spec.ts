import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { call, packingList, test, WAIT } from "./fixtures.js";

const address = (query: string) => `/?surface=view&user=traveller-${crypto.randomUUID()}&${query}`;
const setCookie = (page: Page, name: string, value: string) =>
  page.context().addCookies([{ name, value, url: new URL(page.url()).origin }]);
/** `how` is the status of the refusal or, under /guarded, the page that it redirects to. */
const expire = (page: Page, how = "401") => setCookie(page, "expired", how);
const signIn = (page: Page) => page.context().clearCookies({ name: "expired" });
const atSignIn = (page: Page) => expect(page.getByRole("heading")).toHaveText(["Sign in"]);

for (const kind of ["saved", "chats"]) {
  test.describe(`when a sign-in expires in a chat that is ${kind === "chats" ? "stored" : "saved"}`, () => {
    test("the user is told, and Retry sends the message once", async ({
      page,
      chat,
      model,
    }, info) => {
      await chat.open(address(kind));
      await expire(page, "403");
      await chat.send("Pack a hat");
      await expect(page.getByRole("alert")).toContainText("You may need to sign in again.");
      await page.screenshot({ path: info.outputPath("403.png") });
      await expire(page);
      await chat.button("Retry").click();
      await expect(page.getByRole("alert")).toContainText("Sign in again to continue.");
      expect(await violations(page)).toEqual([]);
      await signIn(page);
      await chat.button("Retry").dblclick();
      await chat.done();
      await expect(chat.log).toHaveText("You:Pack a hatAssistant:All done.");
      expect((await model.report()).prompts).toHaveLength(1);
    });

    test("the message outlasts the app's sign-in page", async ({ page, chat, model }) => {
      const url = address(`${kind}&limit=guarded&signsIn`);
      await chat.open(url);
      await chat.send("One");
      await chat.done();
      await expire(page, "/sign-in");
      await chat.send("Two");
      await atSignIn(page);
      await signIn(page);
      await chat.open(url);
      await expect(page.getByRole("alert")).toContainText("This was not sent.");
      await chat.box.fill("Three");
      await page.reload();
      await expect(chat.box).toHaveValue("Three");
      await chat.button("Retry").dblclick();
      await chat.done(2);
      await page.reload();
      await expect(chat.log).toHaveText("You:OneAssistant:All done.You:TwoAssistant:All done.");
      await expect(page.getByRole("alert")).toBeHidden();
      expect((await model.report()).prompts).toHaveLength(2);
    });

    test("an approval outlasts it, and runs once", async ({ page, chat, model }) => {
      await model.will([call("refund_ticket", { ticket: 7, amount: 10 })]);
      const url = address(`${kind}&signsIn`);
      await chat.open(url);
      await chat.send();
      await chat.answerable();
      await expire(page);
      await chat.button("Confirm").click();
      await atSignIn(page);
      await signIn(page);
      await chat.open(url);
      await expect(chat.button("Retry")).toBeVisible();
      expect((await model.report()).refunds).toEqual([]);
      await chat.button("Retry").dblclick();
      await chat.done();
      expect((await model.report()).refunds).toEqual([7]);
    });

    test("a browser tool's result outlasts it, and its handler does not run again", async ({
      page,
      chat,
      model,
    }) => {
      await model.will([call("add_item", { item: "Hat" })]);
      const url = address(`${kind}&signsIn`);
      await chat.open(url);
      let isExpired = true;
      await page.route("**/api/*", (route) =>
        isExpired && route.request().postData()?.includes("output-available")
          ? route.fulfill({ status: 401, json: { detail: "Not authenticated" } })
          : route.fallback(),
      );
      await chat.send();
      await atSignIn(page);
      isExpired = false;
      await chat.open(url);
      await chat.button("Retry").click();
      await chat.done();
      expect(await model.results()).toEqual(['{"count":3}']);
      // The list is the new page's, so a second run would show in it.
      await expect(packingList(page)).toHaveText(["Passport", "Socks"]);
    });
  });
}

test("messages that wait behind a refused one do not hold up the redirect, and return to the box", async ({
  page,
  chat,
  model,
}) => {
  await model.will([WAIT, "All done."]);
  const url = address("chats&signsIn");
  await chat.open(url);
  await chat.send("One");
  await expect.poll(async () => (await model.report()).prompts).toHaveLength(1);
  await chat.send("Two");
  await chat.send("Three");
  await chat.box.fill("Four");
  await expire(page);
  await model.release();
  await atSignIn(page);
  await signIn(page);
  await chat.open(url);
  await expect(chat.log).toHaveText("You:OneAssistant:All done.You:Two");
  await expect(chat.box).toHaveValue("Three\nFour");
});

test("another user who signs in on the tab gets nothing of the last one", async ({
  page,
  chat,
}) => {
  const url = address("chats&signsIn");
  const inStorage = () => page.evaluate(() => JSON.stringify({ ...sessionStorage }));
  await chat.open(url);
  await chat.send("One");
  await chat.done();
  await expire(page);
  await chat.send("Secret");
  await atSignIn(page);
  expect(await inStorage()).toContain("Secret");
  await signIn(page);
  await setCookie(page, "user", "traveller-next");
  await chat.open(url);
  await expect.poll(inStorage).not.toContain("Secret");
  await expect(page.locator("body")).not.toContainText("Secret");
  await expect(chat.box).toHaveValue("");
});

test("a redirect to another origin is a sign-in, and one to the endpoint is followed", async ({
  page,
  context,
  site,
  model: _,
}) => {
  const box = page.getByRole("textbox", { name: "Message" });
  await page.goto(address("limit=guarded"));
  await expire(page, `${site.url.replace("127.0.0.1", "localhost")}/sign-in`);
  await box.fill("Go");
  await box.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Sign in again to continue.");
  await signIn(page);
  await context.route("**/guarded/api/pilot", (route) =>
    route.fulfill({ status: 307, headers: { location: "/api/pilot" } }),
  );
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("log")).toContainText("All done.");
});
