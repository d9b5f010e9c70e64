import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { loaded, SCRIPT, STORED, script, test } from "./element-site.js";
import { Chat, call, WAIT } from "./fixtures.js";

// In Firefox, Playwright's screenshot adds a <style>, which the pages' policy reports.
test.use({ screenshot: "only-on-failure" });

const MAIN = '<main><h1>Trips</h1><input aria-label="Search"></main>';
const CHAT_CODE = "**/chat-*.js";
const TIMES = '{type: "object", properties: {times: {type: "integer", maximum: 5}}}';
const RING = `name: "ring", description: "Ring the bell.", parameters: ${TIMES},
  handler: ({times}) => "Rang " + times + " times."`;

const body = (attributes = "") => `${MAIN}<pilot-chat ${attributes}></pilot-chat>`;

function errorsOf(page: Page) {
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(`Uncaught: ${error.message}`));
  page.on("console", (it) => it.type() === "error" && errors.push(it.text()));
  return errors;
}

test("a script's action, state and instructions reach the model, and its events the page", {
  tag: "@smoke",
}, async ({ page, pages, chat, model }) => {
  await model.will([call("ring", { times: 2 })], [call("update_seat", { row: 9 })]);
  const requests: string[] = [];
  page.on("request", (it) => requests.push(it.url().split("/").at(-1) as string));
  await page.goto(pages.page("home", body(STORED)));
  await script(
    page,
    `window.seat = {row: 1};
    window.heard = [];
    for (const type of ["pilot-tool-result", "pilot-turn-end"])
      document.addEventListener(type, ({detail}) => heard.push(detail.name ?? detail.messages.length));
    window.forget = chat.action({${RING}});
    chat.instructions("Be brief.");
    chat.state({name: "seat", description: "The seat.", get value() { return seat },
      schema: {type: "object", properties: {row: {type: "integer"}}}, setValue: (it) => seat = it});
    seat = {row: 4};`,
  );
  await chat.pause();
  expect(requests).toEqual(["home.html", "pilot.js"]);

  await chat.button("Open assistant").click();
  await chat.send();
  await expect(chat.confirmation).toContainText(/4.*9/s);
  await chat.button("Confirm").click();
  await chat.done();
  expect((await model.results())[0]).toBe("Rang 2 times.");
  expect(JSON.stringify(await model.newestPrompt())).toContain("Be brief.");
  expect(await page.evaluate("[seat, heard]")).toEqual([{ row: 9 }, ["ring", "update_seat", 2]]);
  await chat.button("Undo").click();
  await expect.poll(() => page.evaluate("seat")).toEqual({ row: 4 });

  await script(page, 'forget(); chat.send("Again")');
  await chat.done(2);
  expect((await model.newestPrompt()).tools).not.toContain("ring");
});

test("an edit is checked against the schema, and a script draws its own question", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will([call("ring", { times: 2 })], [call("pick")]);
  await page.goto(pages.page("home", body()));
  await script(
    page,
    `chat.action({${RING}, mutating: true, editable: ["times"]});
    chat.action({name: "pick", description: "Pick.", renderAndWait: ({respond}) =>
      Object.assign(document.createElement("button"), {textContent: "Aisle", onclick: () => respond("aisle")})});
    chat.send("Go");`,
  );
  await chat.answerable();
  await chat.confirmation.getByLabel("Times").fill("9");
  await chat.button("Confirm").click();
  await expect(chat.confirmation).toContainText("<=5");
  await chat.confirmation.getByLabel("Times").fill("3");
  await chat.button("Confirm").click();
  await chat.button("Aisle").click();
  await chat.done();
  expect((await model.results()).join()).toMatch(/Rang 3 times.*aisle/s);
});

test("attributes word the chat, and headers are read at each request", async ({
  page,
  pages,
  chat,
}) => {
  const attributes = `surface="popup" title="Hilfe" greeting="Servus" suggestions='["Wohin?"]'
    labels='{"openButton": "Öffnen"}' lang="de" headers='{"X-CSRFToken": "one"}' screen`;
  await page.goto(pages.page("home", body(attributes)));
  await page.evaluate(
    'document.addEventListener("pilot-error", ({detail}) => window.code = detail.code)',
  );
  await chat.button("Öffnen").click();
  await expect(page.getByRole("dialog", { name: "Hilfe" })).toContainText("Servus");
  expect(await chat.log.evaluate((it) => it.closest("[title]")?.getAttribute("title"))).toBe("");

  const first = page.waitForRequest("**/api/pilot");
  await chat.button("Wohin?").click();
  expect((await first).headers()["x-csrftoken"]).toBe("one");
  await chat.done();
  await page.context().clearCookies();
  const second = page.waitForRequest("**/api/pilot");
  await script(page, `chat.setAttribute("headers", '{"X-CSRFToken": "two"}'); chat.send("Next")`);
  expect((await second).headers()["x-csrftoken"]).toBe("two");
  await expect.poll(() => page.evaluate("window.code")).toBe("auth");
});

test("neither side's styles leak, and the variables and a dark page theme it", async ({
  page,
  pages,
  chat,
}) => {
  const styles = pages.file(
    "loud.css",
    `html {font-size: 62.5%} * {text-transform: uppercase; letter-spacing: 3px; font-weight: 900}
    body {white-space: pre; text-indent: 9px; font-style: italic} h2, button {display: none}
    pilot-chat {--pilot-accent: rgb(0, 100, 0)}`,
  );
  const look = () =>
    page.getByRole("dialog").evaluate((dialog) => {
      const style = getComputedStyle(dialog.querySelector("h2") as Element);
      const names = "font textTransform letterSpacing whiteSpace textIndent display".split(" ");
      return [dialog.clientWidth, ...names.map((name) => Reflect.get(style, name))];
    });
  await chat.open(pages.page("plain", body()));
  await loaded(page);
  const plain = await look();
  const head = `${SCRIPT}<link rel="stylesheet" href="${styles}">`;
  await page.goto(pages.page("loud", `${body()}<p class="pilot-hidden">Mine</p>`, { head }));
  await loaded(page);
  expect(await look()).toEqual(plain);
  await expect(page.getByText("Mine")).toHaveCSS("position", "static");
  await chat.box.fill("Hi");
  await expect(chat.button("Send")).toHaveCSS("background-color", "rgb(0, 100, 0)");
  await page.evaluate('document.documentElement.className = "dark"');
  await expect(page.getByRole("dialog")).toHaveCSS("background-color", "rgb(23, 23, 27)");
});

test("pictures, code and maths are drawn under the policy, and a dropped file is attached", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will(["```python\nimport os\n```\n\n$$\\frac{a}{b}$$\n\nAll done."]);
  await chat.open(pages.page("home", body(STORED)));
  await loaded(page);
  const dataTransfer = await page.evaluateHandle(async () => {
    const canvas = new OffscreenCanvas(40, 20);
    canvas.getContext("2d")?.fillRect(0, 0, 40, 20);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob()], "map.png", { type: "image/png" }));
    return transfer;
  });
  await chat.box.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("img", { name: "map.png" })).toHaveJSProperty("width", 40);
  await chat.send();
  await chat.done();
  await expect(chat.log.locator("mfrac")).toBeVisible();
  await expect(chat.log.locator("pre span", { hasText: "import" }).last()).toHaveText("import");
  await expect(chat.log.getByRole("img", { name: "map.png" })).toHaveJSProperty("width", 40);
  expect(await violations(page)).toEqual([]);
});

test("keys stay in the chat, and the focus goes in and comes back", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will([call("search")], [call("refund_ticket", { ticket: 7, amount: 5 })]);
  await page.goto(pages.page("home", body()));
  await script(
    page,
    `window.keys = [];
    for (const type of ["keydown", "keypress", "keyup"])
      document.addEventListener(type, ({key}) => key.length === 1 && keys.push(key));
    chat.action({name: "search", description: "Search.", handler: () => document.querySelector("input").focus()});`,
  );
  await chat.button("Open assistant").press("Enter");
  await loaded(page);
  await page.keyboard.type("j/k ?\n");
  await chat.answerable();
  await expect(chat.box).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(chat.button("Confirm")).toBeFocused();
  await page.keyboard.press("Enter");
  await chat.done();
  await expect(chat.box).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(chat.button("Open assistant")).toBeFocused();
  expect(await page.evaluate("keys")).toEqual([]);
});

test("a question follows the user into the app's modal dialog, with its styles", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await model.will([WAIT, call("refund_ticket", { ticket: 7, amount: 5 })]);
  await chat.open(pages.page("home", `${body()}<dialog aria-label="Edit"><p>Edit</p></dialog>`));
  await script(page, 'chat.style.setProperty("--pilot-accent", "rgb(0, 100, 0)")');
  await chat.send();
  await loaded(page);
  await page.evaluate('document.querySelector("dialog").showModal()');
  await model.release();
  const dialog = page.getByRole("dialog", { name: "Edit" });
  const confirm = dialog.getByRole("button", { name: "Confirm" });
  await expect(confirm).toHaveCSS("background-color", "rgb(0, 100, 0)");
  await confirm.click();
  await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
  expect(await dialog.innerHTML()).toBe("<p>Edit</p>");
});

test("a chat that failed to load says so, loads on Retry, and keeps what was typed", async ({
  page,
  pages,
  model,
}) => {
  const chat = new Chat(page);
  await model.will();
  await page.route(CHAT_CODE, (route) => route.abort());
  await page.goto(pages.page("home", body(STORED)));
  await chat.button("Open assistant").dblclick();
  await expect(page.getByRole("alert")).toContainText("The assistant could not be loaded.");
  await page.keyboard.type("First\nSec");
  expect(await violations(page)).toEqual([]);

  const { promise: isAllowed, resolve: allow } = withResolver();
  await page.route(CHAT_CODE, (route) => isAllowed.then(() => route.continue()));
  await chat.button("Retry").click();
  await page.keyboard.type("on");
  allow();
  await chat.done();
  await page.keyboard.type("d");
  await expect(chat.box).toHaveValue("Second");
  expect((await model.newestPrompt()).user).toEqual(["First"]);
});

function withResolver() {
  let resolve!: () => void;
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test("it loads from a CDN whose storage has renamed every file", async ({
  page,
  pages,
  model,
  built,
}) => {
  const cdn = createServer(({ url = "" }, response) => {
    const headers = { "content-type": "text/javascript", "access-control-allow-origin": "*" };
    if (!url.includes(".123.")) return response.writeHead(404).end();
    response.writeHead(200, headers).end(readFileSync(join(built, url.replace(".123", ""))));
  }).listen(0, "127.0.0.1");
  await once(cdn, "listening");
  try {
    const origin = `http://127.0.0.1:${(cdn.address() as AddressInfo).port}`;
    const urls = Object.fromEntries(
      readdirSync(built).map((name) => [name, `${origin}/${name.replace(".js", ".123.js")}`]),
    );
    const errors = errorsOf(page);
    const chat = new Chat(page);
    await model.will(["$$\\frac{a}{b}$$"]);
    await chat.open(
      pages.page("home", body(`chunks='${JSON.stringify(urls)}'`), {
        head: `<script type="module" src="${urls["pilot.js"]}"></script>`,
        policy: `default-src 'self'; script-src ${origin}`,
      }),
    );
    await chat.send();
    await expect(chat.log.locator("mfrac")).toBeVisible();
    expect(errors).toEqual([]);
  } finally {
    cdn.close().closeAllConnections();
  }
});

test("each mistake is a console error that names it, and the chat still works", async ({
  page,
  pages,
  model,
}) => {
  const errors = errorsOf(page);
  const chat = new Chat(page);
  await model.will();
  const attributes = `surface="drawer" headers="{secret" suggestions='"Hi"' labels='{"title": {}}'
    lang="de_AT" api_url="/x" hx-preserve data-turbo-permanent class="x"`;
  const head = SCRIPT + SCRIPT.replace(".js", ".js?v=2");
  await page.goto(pages.page("home", `<pilot-chat></pilot-chat>${body(attributes)}`, { head }));
  await script(
    page,
    `const last = document.querySelectorAll("pilot-chat")[1];
    last.action({${RING}});
    last.action({${RING}, name: "typo", parameters: {type: "objekt"}})();
    last.action({name: "idle", description: "Nothing."});
    last.state({name: "seat", description: "The seat.", value: 1, setValue() {}});
    last.action();
    last.instructions(7);`,
  );
  await chat.button("Open assistant").click();
  await chat.send();
  await chat.done();
  expect((await model.newestPrompt()).tools).toEqual(expect.arrayContaining(["ring"]));
  const named = ["surface", "headers", "suggestions", "labels", "lang", "api_url"];
  const expected = [
    ...named.map((name) => `attribute "${name}"`),
    ...["Two elements", "on this page twice", 'action("typo") is ignored. "type": "objekt"'],
    ...['action("idle")', 'state("seat")', "action()", "instructions()"],
  ];
  expect(errors).toEqual(expected.map((words) => expect.stringContaining(words)));
  expect(errors.join()).not.toContain("secret");
});

test("a Vue app mounts it, moves it and unmounts it", async ({ page, pages, chat, model }) => {
  await model.will(["One, ", WAIT, "two.", call("ring", { times: 2 })]);
  const app = pages.file(
    "app.js",
    `import { createApp, h, onMounted, onUnmounted, reactive, ref, Teleport } from "/pilot/vue.js";
    const state = window.state = reactive({ isShown: true, to: "#left", title: "Help" });
    const Assistant = { setup() {
      const chat = ref();
      let forget;
      onMounted(() => forget = chat.value.action({${RING}}));
      onUnmounted(() => forget());
      return () => h("pilot-chat", { ref: chat, "api-url": "/api/chats", chats: true, surface: "view",
        title: state.title, onPilotToolResult: ({ detail }) => state.title = detail.output });
    } };
    createApp(() => h(Teleport, { to: state.to }, state.isShown ? [h(Assistant)] : [])).mount("#app");`,
  );
  const boxes = '<div id="app"></div><div id="left"></div><div id="right"></div>';
  await page.goto(pages.page("home", `${boxes}<script type="module" src="${app}"></script>`));
  await chat.send();
  await expect(chat.log).toContainText("One,");
  await chat.box.fill("Draft");
  await page.evaluate('state.to = "#right"');
  await expect(page.locator("#right").getByRole("textbox")).toHaveValue("Draft");
  await expect(chat.box).toBeFocused();

  await page.evaluate("state.isShown = false");
  await expect(chat.box).toHaveCount(0);
  await page.evaluate("state.isShown = true");
  await expect(chat.box).toHaveValue("Draft");
  await model.release();
  await expect(chat.log).toContainText(/One, two\..*All done\./s);
  await expect(page.getByRole("heading", { name: "Rang 2 times." })).toBeVisible();
});
