import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { findChromium } from "./chromium.mjs";
import { loaded, type Pages, SCRIPT, STORED, script, signIn, test } from "./element-site.js";
import { Chat, call, WAIT } from "./fixtures.js";

// Playwright turns the browser's back/forward cache off, and the headless shell has it only on request.
test.use({
  launchOptions: {
    executablePath: findChromium(),
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: ["--enable-bfcache"],
  },
});

const HTMX_2 = `<meta name="htmx-config" content='{"includeIndicatorStyles": false}'>
  <script src="/pilot/htmx-2.js"></script>`;
const HTMX_4 = '<script src="/pilot/htmx-4.js"></script>';
const REFUND = call("refund_ticket", { ticket: 7, amount: 5 });

/** Each page registers its actions a moment after the element is there, and notes what ran where. */
const ACTIONS = `
  const here = () => document.querySelector("h1").textContent.slice(-3);
  const note = (name) => localStorage.ran = (localStorage.ran ?? "") + name + " on " + here() + ";";
  function register() {
    const chat = document.querySelector("pilot-chat");
    const action = (name, more) => chat.action({name, description: "Does " + name, handler: () => note(name), ...more});
    action("book", {mutating: true});
    action("leave", {async handler() {
      note("leave");
      document.querySelector("a").click();
      while (window.htmx && chat.isConnected) await new Promise(requestAnimationFrame);
      return "Left.";
    }});
    action("only_" + here());
  }
  let known;
  function onChange() {
    const chat = document.querySelector("pilot-chat");
    if (chat && chat !== known) setTimeout(register, window.LATE ?? 0);
    known = chat;
  }
  new MutationObserver(onChange).observe(document.body, {childList: true});
  onChange();
  addEventListener("pageshow", ({persisted}) => window.wasCached = persisted);`;

/** Two pages that link to each other. Returns the first one's URL. */
function twoPages(pages: Pages, attributes: string, htmx = "", second = attributes): string {
  const head = `${SCRIPT}<script type="module" src="${pages.file("app.js", ACTIONS)}"></script>`;
  const page = (name: string, next: string) =>
    pages.page(
      name,
      `<body hx-boost="true" hx-boost:inherited="true"><h1>Page ${name}</h1><a href="${next}.html">Next</a>
      <input aria-label="Search" autofocus><pilot-chat ${name === "one" ? attributes : second}></pilot-chat>`,
      { head: head + htmx },
    );
  page("two", "one");
  return page("one", "two");
}

async function next(page: Page) {
  const heading = page.getByRole("heading", { level: 1 });
  const before = (await heading.textContent()) as string;
  await page.getByRole("link", { name: "Next" }).click();
  await expect(heading).not.toHaveText(before);
}

async function back(page: Page) {
  await page.evaluate("history.back()");
  await expect(page.getByRole("heading", { name: "Page one" })).toBeVisible();
}

/** Sends a message and types a draft while the chat's code is stalled. Returns what lets it load. */
async function typeEarly(page: Page, url: string): Promise<() => void> {
  let load!: () => void;
  const mayLoad = new Promise<void>((resolve) => {
    load = resolve;
  });
  await page.route("**/chat-*.js", (route) => mayLoad.then(() => route.continue()));
  await new Chat(page).open(url);
  await page.keyboard.type("First\nSecond");
  return load;
}

const ran = (page: Page) => page.evaluate("localStorage.ran");

for (const [way, htmx] of [
  ["a full load", ""],
  ["htmx 2's swap", HTMX_2],
  ["htmx 4's swap", HTMX_4],
] as const) {
  test(`a reply and a draft cross ${way}, and Back`, async ({ page, pages, chat, model }) => {
    await model.will(["One, ", WAIT, "two, ", WAIT, "three."]);
    await chat.open(twoPages(pages, STORED, htmx));
    await page.evaluate("window.isFirst = true");
    await chat.send();
    await expect(chat.log).toContainText("One,");
    await chat.box.fill("Dra");
    await next(page);
    expect(await page.evaluate("Boolean(window.isFirst)")).toBe(Boolean(htmx));
    await model.release();
    await expect(chat.log).toContainText("One, two,");
    await expect(chat.box).toHaveValue("Dra");
    await expect(page.getByLabel("Search")).toBeFocused();

    await chat.box.fill("Draft");
    await back(page);
    expect(await page.evaluate("[window.isFirst, wasCached]")).toEqual([true, !htmx]);
    await model.release();
    await expect(chat.log.getByText("One, two, three.")).toHaveCount(1);
    await expect(chat.box).toHaveValue("Draft");
    expect((await model.report()).prompts).toHaveLength(1);
  });

  test(`what was typed before the chat loaded crosses ${way}, and is sent once`, async ({
    page,
    pages,
    chat,
    model,
  }) => {
    const load = await typeEarly(page, twoPages(pages, `${STORED} user="ann"`, htmx));
    await next(page);
    await expect(page.getByText(": First")).toBeVisible();
    await expect(chat.box).toHaveValue("Second");
    load();
    await chat.done();
    await page.reload();
    await chat.done();
    await expect(chat.box).toHaveValue("Second");
    expect((await model.report()).prompts.map(({ user }) => user)).toEqual([["First"]]);
  });

  for (const [who, first, second] of [
    ["another user", 'user="ann"', 'user="bob"'],
    ["a user whom no page names", "", ""],
  ]) {
    test(`it does not reach ${who}, after ${way}`, async ({ page, pages, chat, model }) => {
      const url = twoPages(pages, `${STORED} ${first}`, htmx, `${STORED} ${second}`);
      const load = await typeEarly(page, url);
      await next(page);
      await expect(chat.box).toHaveValue("");
      await expect(page.getByText("First")).toHaveCount(0);
      load();
      await loaded(page);
      await chat.send("Mine");
      await chat.done();
      expect((await model.report()).prompts.map(({ user }) => user)).toEqual([["Mine"]]);
      expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toMatch(/First|Second/);
    });
  }

  for (const [kind, attributes] of [
    ["stored", STORED],
    ["page's own", ""],
  ] as const) {
    test(`a ${kind} chat's questions cross ${way}, and Back asks none again`, async ({
      page,
      pages,
      chat,
      model,
    }) => {
      await model.will([call("book")], [REFUND]);
      await chat.open(twoPages(pages, attributes, htmx));
      await chat.send();
      await expect(chat.confirmation).toContainText("Does book");
      await page.addInitScript("window.LATE = 400");
      await page.evaluate("window.LATE = 400");
      await next(page);
      await chat.button("Confirm").click();
      await expect(chat.confirmation).toContainText("Pay a ticket");

      await back(page);
      await expect(chat.confirmation).toContainText("Pay a ticket");
      await chat.button("Confirm").click();
      await chat.done();
      await page.evaluate("history.forward()");
      await expect(page.getByRole("heading", { name: "Page two" })).toBeVisible();
      await chat.done();
      await expect(chat.confirmation).toHaveCount(0);
      expect([await ran(page), (await model.report()).refunds]).toEqual(["book on two;", [7]]);
    });

    test(`a ${kind} chat goes on with the new page's tools, after an action starts ${way}`, async ({
      page,
      pages,
      chat,
      model,
    }) => {
      await model.will([call("leave")], [call("only_two")]);
      await chat.open(twoPages(pages, attributes, htmx));
      // The next page comes only after a result could have been posted from this one.
      await page.route("**/two.html", (route) => void setTimeout(() => route.continue(), 400));
      await page.evaluate("window.LATE = 400");
      await chat.send();
      await chat.done();
      expect(await ran(page)).toBe("leave on one;only_two on two;");
      expect((await model.results())[0]).toBe("Left.");
      expect((await model.report()).prompts).toHaveLength(3);
    });

    test(`the next user sees nothing of a ${kind} chat, after ${way} or Back`, async ({
      page,
      pages,
      chat,
    }) => {
      await chat.open(twoPages(pages, attributes, htmx));
      await chat.send("My secret");
      await chat.done();
      await chat.box.fill("My draft");
      await signIn(page);
      for (const move of [next, back]) {
        await move(page);
        await expect(page.getByText("How can I help?")).toBeVisible();
        await chat.pause();
        await expect(chat.log).not.toContainText("My secret");
        await expect(chat.box).toHaveValue("");
      }
    });
  }
}

test("an open sidebar has its place before the chat has loaded", async ({ page, pages, chat }) => {
  await chat.open(twoPages(pages, STORED));
  await loaded(page);
  const places = () =>
    Promise.all(
      [page.locator("h1"), page.getByRole("dialog"), chat.box].map((it) => it.boundingBox()),
    );
  await page.getByRole("dialog").evaluate((it) => it.getAnimations()[0]?.finish());
  const before = await places();
  await page.route("**/chat-*.js", () => {});
  await next(page);
  await expect(chat.box).toBeVisible();
  expect(await places()).toEqual(before);
});

test("a closed chat loads for a waiting turn, and not once that is over", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will([WAIT, REFUND]);
  await chat.open(twoPages(pages, STORED));
  await chat.send();
  await expect(chat.button("Stop")).toBeVisible();
  await chat.button("Close assistant").click();
  await next(page);
  await model.release();
  const ended = page.evaluate(
    () => new Promise<void>((end) => addEventListener("pilot-turn-end", () => end())),
  );
  await chat.button("Confirm").click();
  await ended;
  const requests: string[] = [];
  page.on("request", (it) => requests.push(it.url()));
  await next(page);
  await expect(chat.button("Open assistant")).toBeVisible();
  await chat.pause();
  expect(requests.filter((url) => /chat-|api/.test(url))).toEqual([]);
});

test("a second tab shows the reply and the questions, and nothing runs twice", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will(["One, ", WAIT, "two.", call("only_one")], [REFUND]);
  const url = twoPages(pages, STORED);
  await chat.open(url);
  await chat.send();
  await expect(chat.log).toContainText("One,");
  const other = new Chat(await page.context().newPage());
  await other.open(url);
  await expect(other.log).toContainText("One,");
  await model.release();
  await chat.answerable();
  await other.button("Confirm").click();
  for (const tab of [chat, other]) {
    await tab.done();
    await expect(tab.log).toContainText("One, two.");
  }
  expect([await ran(page), (await model.report()).refunds]).toEqual(["only_one on one;", [7]]);
});

test("without chats, a swap leaves a reply going, and a full load offers Retry", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will(["One, ", WAIT, "two, ", WAIT]);
  await chat.open(twoPages(pages, "", HTMX_2));
  await chat.send();
  await expect(chat.log).toContainText("One,");
  await next(page);
  await model.release();
  await expect(chat.log).toContainText("One, two,");
  await page.reload();
  await expect(chat.log).toContainText("One, two,");
  await chat.button("Retry").click();
  await chat.done();
});

test("without chats, a chat with a large file goes on after a full load", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will(["I have read it."], ["All done."]);
  await chat.open(twoPages(pages, ""));
  await loaded(page);
  const file = { name: "big.bin", mimeType: "application/zip", buffer: Buffer.alloc(3_000_000) };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(chat.button("Remove big.bin")).toBeVisible();
  await chat.send();
  await expect(chat.log).toContainText("I have read it.");
  await chat.idle();
  await page.reload();
  await expect(chat.log).toContainText(/big\.bin.*no room to keep it.*I have read it\./s);
  await chat.send();
  await chat.done();
});

test("on a phone the chat gives way to the next page, unless its turn goes on", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await model.will([call("leave")], [WAIT, "All done."]);
  await chat.open(twoPages(pages, STORED));
  await chat.send();
  await expect(page).toHaveTitle("two");
  await loaded(page);
  await model.release();
  await chat.done();
  await page.goto(new URL("one.html", page.url()).href);
  await expect(chat.button("Open assistant")).toBeVisible();
});

test("a chat that came open from the last page stays open in a narrowed window", async ({
  page,
  pages,
  chat,
}) => {
  await chat.open(twoPages(pages, STORED));
  await next(page);
  await loaded(page);
  await page.setViewportSize({ width: 390, height: 700 });
  await expect(page.locator("dialog:modal").getByRole("log")).toBeVisible();
});

test("a chat that starts open stays closed once the user has closed it", async ({
  page,
  pages,
  chat,
}) => {
  await page.goto(twoPages(pages, 'surface="modal" default-open'));
  await loaded(page);
  await chat.button("Close assistant").click();
  await next(page);
  await expect(chat.button("Open assistant")).toBeVisible();
});

test("a change of user drops what waits for the chat, a script's message too", async ({
  page,
  pages,
  chat,
  model,
}) => {
  const load = await typeEarly(page, twoPages(pages, `${STORED} user="ann"`));
  await script(page, 'chat.send("Third"); chat.setAttribute("user", "bob"); chat.send("Mine")');
  load();
  await chat.done();
  await expect(chat.box).toHaveValue("");
  expect((await model.report()).prompts.map(({ user }) => user)).toEqual([["Mine"]]);
});

test("a message that has waited long for the chat returns to the box", async ({
  page,
  pages,
  chat,
}) => {
  const load = await typeEarly(page, twoPages(pages, `${STORED} user="ann"`));
  await page.clock.setSystemTime(Date.now() + 120_000);
  await next(page);
  load();
  await expect(chat.box).toHaveValue(/^First\s+Second$/);
  expect(chat.stored.join()).not.toContain("First");
});

for (const [kind, attributes] of [
  ["stored", STORED],
  ["page's own", ""],
] as const) {
  test(`a ${kind} chat reports a result once, though the next page sends it`, async ({
    page,
    pages,
    chat,
    model,
  }) => {
    await model.will([call("book")], [call("leave")]);
    await page.addInitScript(`addEventListener("pilot-tool-result", ({detail}) => {
      localStorage.heard = (localStorage.heard ?? "") + detail.name + ";";
      if (detail.name === "book") location.reload();
    })`);
    await chat.open(twoPages(pages, attributes));
    await chat.send();
    await chat.button("Confirm").click();
    await chat.done();
    expect(await page.evaluate("localStorage.heard")).toBe("book;leave;");
    expect((await model.report()).prompts).toHaveLength(3);
  });

  test(`an expired token loses nothing of a ${kind} chat`, async ({ page, pages, chat, model }) => {
    await chat.open(twoPages(pages, `${attributes} user="ann"`));
    await chat.send("First");
    await chat.done();
    const refusal = { status: 400, contentType: "text/html", body: "The CSRF token has expired." };
    await page.route("**/api/*", (route) => route.fulfill(refusal));
    // A page's own chat is not shown while the endpoint does not say who is signed in.
    if (!attributes) await next(page);
    await loaded(page);
    await chat.send("Second");
    await expect(page.getByRole("alert")).toContainText("Reload it to continue.");
    await chat.box.fill("Draft");

    await page.unroute("**/api/*");
    await page.reload();
    await expect(chat.log).toContainText("First");
    await expect(chat.box).toHaveValue(attributes ? "Draft" : /^Second\s+Draft$/);
    await chat.button(attributes ? "Retry" : "Send").click();
    await chat.done(2);
    expect((await model.newestPrompt()).user.join()).toMatch(/^First,Second/);
  });
}

test("the guide's CSS keeps a fixed navbar beside the sidebar", async ({ page, pages, chat }) => {
  const guide = readFileSync(new URL("../../docs/guides/django.md", import.meta.url), "utf8");
  const css = `.navbar { position: fixed; inset: 0 0 auto } ${guide.match(/```css\n(.*?)```/s)?.[1]}`;
  const head = `${SCRIPT}<link rel="stylesheet" href="${pages.file("app.css", css)}">`;
  await chat.open(pages.page("home", '<nav class="navbar">Home</nav><pilot-chat>', { head }));
  await loaded(page);
  const widthOf = async (role: "navigation" | "dialog") =>
    Math.round((await page.getByRole(role).boundingBox())?.width ?? 0);
  const whole = page.viewportSize()?.width as number;
  await expect.poll(() => widthOf("navigation")).toBe(whole - (await widthOf("dialog")));
  await chat.button("Close assistant").click();
  await expect.poll(() => widthOf("navigation")).toBe(whole);
});
