// The manual's Next.js app, built for production. Each look leaves a screenshot in test-results/.
import { expect, type Locator, type Page } from "@playwright/test";
import { violations } from "../../react/e2e/axe.js";
import { test as base, type Chat, call, WAIT } from "../../react/e2e/fixtures.js";
import { serveLateData, useRoutes } from "../../react/e2e/routes.js";
import { type Site, serveSite } from "../../react/e2e/site.js";
import { serveNext } from "./next-site.js";
import { useStoredChats } from "./stored-chats.js";

const hydrated = (page: Page) => page.locator("body[data-hydrated]");

const test = base.extend<object, { endpoint: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  endpoint: [({}, use) => serveSite(use), { scope: "worker", timeout: 180_000 }],
  site: [({ endpoint }, use) => serveNext(endpoint, use), { scope: "worker", timeout: 600_000 }],
  // The model is scripted directly, not through Next.js.
  async request({ playwright, endpoint }, use) {
    await use(await playwright.request.newContext({ baseURL: endpoint.url }));
  },
  // The load event can come before hydration, and a click in between would be lost.
  async page({ page }, use) {
    const goto = page.goto.bind(page);
    page.goto = async (url, options) => {
      const response = await goto(url, options);
      await hydrated(page).waitFor();
      return response;
    };
    await use(page);
  },
});

test.use({ contextOptions: { reducedMotion: "reduce" }, viewport: { width: 1100, height: 1100 } });

test.beforeEach(async ({ context, site }) => {
  const value = `traveller-${crypto.randomUUID()}`;
  await context.addCookies([{ name: "user", value, url: site.url }]);
});

const STORED = "/view?surface=view";

test("text arrives while the model is held, and Stop reaches the model", async ({
  chat,
  model,
}) => {
  await model.will(["Half a", WAIT, " never"]);
  await chat.open();
  await chat.send();
  await expect(chat.log).toContainText("Half a");
  await chat.button("Stop").click();
  await expect.poll(async () => (await model.report()).abandoned).toBe(1);
});

test("the parts that load on demand work, and the chat outlasts a navigation", async ({
  page,
  chat,
  model,
}) => {
  await model.will([
    call("set_trip_field", { field: "city", value: "Bergen" }),
    call("add_item", { item: "Hat" }),
  ]);
  await chat.open();
  await chat.send();
  await chat.answerable();
  await chat.button("Confirm").click();
  await chat.done();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Packing: Passport, Hat");
  await expect(page.getByLabel("City")).toHaveValue("Bergen");
  await page.getByRole("link", { name: "Other page" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Refunds: 0");
  await chat.done();
});

test("the turn goes on from page to page", async ({ page, chat, model }) => {
  await serveLateData(page);
  await chat.open();
  await useRoutes(page, chat, model);
});

test("a server component shows a tool's work before the reply ends", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("refund_ticket", { ticket: 7, amount: 899 })], ["It is", WAIT]);
  await chat.open("/other");
  await chat.send();
  await chat.answerable();
  await chat.button("Confirm").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Refunds: 1");
});

test("a server component renders the chat, and stored chats work through the rewrite", async ({
  page,
  chat,
  model,
}) => {
  expect(await (await page.request.get(STORED)).text()).toMatch(/<textarea[^>]+Message/);
  await chat.open(STORED);
  await useStoredChats(page, { chat, model });
});

test("what the user types before the page is hydrated can be sent", async ({ page, chat }) => {
  await chat.open(STORED);
  let arrive = () => {};
  const typed = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  await page.route("**/*.js", (route) => typed.then(() => route.continue()));
  await page.reload({ waitUntil: "commit" });
  await chat.box.fill("Early");
  await expect(hydrated(page)).toHaveCount(0);
  arrive();

  await chat.button("Send").click();
  await chat.done();
  await expect(chat.log).toContainText("You:Early");
});

test("a body up to the endpoint's limit arrives whole, and a larger one is refused", async ({
  page,
  model,
}) => {
  await model.will();
  const post = (mebibytes: number) =>
    page.request.post("/api/pilot", {
      data: {
        padding: "x".repeat(mebibytes * 2 ** 20),
        messages: [{ id: "u", role: "user", parts: [{ type: "text", text: "Hi" }] }],
      },
    });
  expect(await (await post(15.9)).text()).toContain('"finish"');
  expect((await (await post(16.1)).json()).error.message).toContain("Attach smaller files");
});

const ANSWER = `## Trains

The **08:25** has the best views. See the [timetable](/times), or use the code \`FJORD\`.

| Leaves | Price |
| --- | --- |
| 08:25 | 899 |

1. Sit on the left
   - by the window

> Bring lunch.

It costs \\(\\frac{899}{2}\\) each.

\`\`\`python
ticket(to="Bergen")
\`\`\``;

/** Shows a reply with Markdown of each kind and a question, and waits for what they load. */
async function showEverything(chat: Chat): Promise<void> {
  await chat.open();
  await chat.send("Find a train");
  await chat.answerable();
  await expect(chat.log.locator("math mfrac")).toBeVisible();
  await expect(chat.log.locator("[data-token=string]")).toBeVisible();
}

/** The computed colour that a CSS value has on this page. */
function colour(page: Page, value: string): Promise<string> {
  return page.evaluate((color) => {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = color;
    return getComputedStyle(probe).color;
  }, value);
}

/** Where each visible element is, and how large. */
function layout(root: Locator): Promise<string[]> {
  return root.evaluate((element) =>
    [...element.querySelectorAll("*")]
      .filter((each) => each.checkVisibility())
      .map((each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        const box = [x, y, width, height].map(Math.round);
        return `${each.localName}.${each.classList} ${box} ${getComputedStyle(each).listStyleType}`;
      }),
  );
}

for (const theme of ["light", "dark", "triplets"]) {
  test(`the chat takes the colours of a ${theme} theme`, async ({ page, chat, model }, info) => {
    await model.will([ANSWER, call("refund_ticket", { ticket: 7, amount: 899 })]);
    await showEverything(chat);
    await page.evaluate((name) => document.documentElement.classList.add(name), theme);
    await page.screenshot({ path: info.outputPath(`${theme}.png`) });

    const panel = page.getByRole("dialog");
    for (const [element, property, name] of [
      [panel, "background-color", "background"],
      [panel, "color", "foreground"],
      [panel, "border-left-color", "border"],
      [chat.button("Confirm"), "background-color", "primary"],
      [chat.button("Confirm"), "color", "primary-foreground"],
      [chat.log.getByText("FJORD"), "background-color", "muted"],
      [chat.log.getByText("Bring lunch."), "color", "muted-foreground"],
    ] as const) {
      const value = theme === "triplets" ? `hsl(var(--${name}))` : `var(--${name})`;
      await expect(element).toHaveCSS(property, await colour(page, value));
    }
    expect(await violations(page, ".pilot")).toEqual([]);
  });
}

test("Tailwind's reset moves nothing in the chat", async ({ page, chat, model }) => {
  await model.will([ANSWER, call("refund_ticket", { ticket: 7, amount: 899 })]);
  await showEverything(chat);
  const withReset = await layout(page.getByRole("dialog"));
  await page.evaluate(() => {
    const { fontFamily } = getComputedStyle(document.documentElement);
    for (const link of document.querySelectorAll("link[rel=stylesheet]")) link.remove();
    document.documentElement.style.fontFamily = fontFamily;
  });
  await expect(page.locator("body")).toHaveCSS("margin", "8px");
  expect(withReset).toEqual(await layout(page.getByRole("dialog")));
});

test("utilities on the chat or on an ancestor set its variables", async ({ page, chat }, info) => {
  await chat.open(STORED);
  await chat.box.fill("Hi");
  await page.screenshot({ path: info.outputPath("utilities.png") });
  const view = page.locator(".pilot-view");
  await expect(view).toHaveCSS("background-color", "rgb(254, 249, 195)");
  await expect(chat.button("Send")).toHaveCSS("background-color", "rgb(154, 52, 18)");
  await expect(view).toHaveCSS("font-size", "20px");
  await expect(view).toHaveCSS("height", "384px");

  await view.evaluate((element) => element.classList.add("dark"));
  await expect(view).toHaveCSS("color-scheme", "dark");
});
