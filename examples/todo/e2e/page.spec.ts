import { execFileSync } from "node:child_process";
import { expect } from "@playwright/test";
import { DATA, PYTHON } from "../../demo/e2e/launch.js";
import prompts from "../src/suggestions.json" with { type: "json" };
import { Demo, test } from "./fixtures.js";

/** How many messages from this name the server has stored. Node 20 cannot read SQLite. */
function received(name: string) {
  const count = `import sqlite3, sys
print(*sqlite3.connect(sys.argv[1]).execute("SELECT count(*) FROM inbox WHERE name = ?", sys.argv[2:]).fetchone())`;
  return Number(execFileSync(PYTHON, ["-c", count, `${DATA}/todo.db`, name]));
}

test("a double click removes, adds or submits once, and only what was sent says so", async ({
  demo,
  page,
}) => {
  await demo.pageButton("Remove Water the plants").dblclick();
  await page.getByLabel("New todo").fill("<b>Call Bo</b>");
  await demo.pageButton("Add").dblclick();
  await expect(demo.todos.locator("span")).toHaveText([
    "Book the dentist",
    "Renew passport",
    "Plan the weekend",
    "<b>Call Bo</b>",
  ]);

  const [submit, status] = [demo.pageButton("Submit"), demo.card("Contact").getByRole("status")];
  async function write(message: string) {
    await demo.field("Name").fill("Bo");
    await demo.field("Email").fill("bo@example.com");
    await demo.field("Message").fill(message);
  }
  await write(" ");
  await submit.click();
  await expect(demo.card("Contact")).toContainText("Required");

  // The server gets the message, and its answer is slow and then lost.
  let posts = 0;
  let lose = () => {};
  const lost = new Promise<void>((resolve) => {
    lose = resolve;
  });
  await page.route("**/api/contact", async (route) => {
    if (++posts > 1) return route.continue();
    await route.fetch();
    await lost;
    await route.abort();
  });
  await write("Hello");
  await submit.dblclick();
  await demo.field("Name").press("Enter");
  await expect(demo.field("Message")).not.toBeEditable();
  lose();
  await expect(status).toHaveText("No answer. It is safe to try again.");
  expect(posts).toBe(1);

  await page.reload();
  await submit.dblclick();
  await expect(status).toHaveText(/^Sent/);
  await expect(demo.card("Contact")).not.toContainText("Required");
  expect([posts, received("Bo")]).toEqual([2, 1]);

  await demo.field("Name").fill("B");
  await demo.field("Name").clear();
  await expect(status).toBeEmpty();

  // The same words written again are another message.
  await write("Hello");
  await submit.click();
  await expect(status).toHaveText(/^Sent/);
  expect(received("Bo")).toBe(2);
  await submit.click();
  await expect(demo.card("Contact")).toContainText("Required");
  await expect(status).toBeEmpty();
});

test("the log shows each step and no bookkeeping, and a visitor sees only their own log, chats and members", async ({
  demo,
  page,
  browser,
}) => {
  // A proxy's error, after which EventSource would not try again.
  await page.route("**/api/log/", (route) => route.fulfill({ status: 502 }), { times: 1 });
  await page.reload();
  await demo.ask(prompts.share, demo.answer("Confirm"));
  await demo.turn(() => demo.type("first"));
  const newest = (text: string) => demo.log.filter({ hasText: `user "${text}"` });
  await expect(newest("first")).toHaveCount(1);
  await expect(demo.log.first()).toContainText("finished · 1 step");
  await expect(demo.card("Server log")).not.toContainText(/(list|get|claim) · |\b0 in/);

  const other = new Demo(await browser.newPage());
  await other.page.goto(page.url());
  await other.turn(() => other.type("mine"));
  await expect(other.log.filter({ hasText: /user "/ })).toHaveText([/"mine"/]);
  await expect(other.chats).toHaveText(["mine"]);
  await expect(other.members).toHaveText(["You"]);
  await other.page.close();
  await demo.turn(() => demo.type("fourth"));
  await expect(newest("fourth")).toHaveCount(1);
  await expect(newest("mine")).toHaveCount(0);
});

test("a member can be removed, and a failure to is shown", async ({ demo, page }) => {
  await demo.ask(prompts.share, demo.answer("Confirm"));
  await page.route("**/api/members?*", (route) => route.abort(), { times: 1 });
  await demo.pageButton("Remove sam@example.com").click();
  await expect(page.getByRole("alert")).toContainText("not removed");
  await demo.pageButton("Remove sam@example.com").click();
  await expect(demo.members).toHaveText(["You"]);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(demo.button(prompts.share)).toBeVisible();
});

test("a laptop shows the log, and the first suggestion is a few Tabs away", async ({
  demo,
  page,
}) => {
  await page.setViewportSize({ width: 1366, height: 680 });
  await expect(demo.card("Server log").getByText("Send a message")).toBeInViewport({ ratio: 1 });
  await expect(demo.button(prompts.addMilk)).toBeVisible();
  const isFocused = () => demo.button(prompts.addMilk).evaluate((it) => it.matches(":focus"));
  for (let tabs = 0; tabs < 4 && !(await isFocused()); tabs++) await page.keyboard.press("Tab");
  await expect(demo.button(prompts.addMilk)).toBeFocused();

  await demo.turn(() => page.keyboard.press("Enter"));
  await expect(demo.log.first()).toContainText("finished");
  await expect(demo.log.nth(2)).toBeInViewport();
});

test("seven tabs share one stream of the log, and show the same page", async ({ demo }) => {
  const others = [];
  while (others.length < 5) others.push(await demo.newTab());
  const last = await demo.newTab();

  await last.ask(prompts.addMilk);
  await demo.pageButton("Remove Renew passport").click();
  await demo.pageButton("rose").click();
  await demo.field("Name").fill("Bo");
  for (const tab of [demo, last, ...others.slice(0, 1)]) {
    await expect(tab.todos).toHaveText([/dentist/, /plants/, /weekend/, /milk/]);
    await expect(tab.root).toHaveAttribute("data-accent", "rose");
    await expect(tab.field("Name")).toHaveValue("Bo");
    await expect(tab.log.filter({ hasText: "add_todo done" })).toHaveCount(1);
  }

  // The newest tab held the stream.
  await last.page.close();
  await demo.turn(() => demo.type("again"));
  await expect(demo.log.filter({ hasText: /user "/ })).toHaveText([/again/, /milk/]);
});
