import { expect } from "@playwright/test";
import { SCRIPT, STORED, test } from "./element-site.js";
import { call, WAIT } from "./fixtures.js";
import { goTo, serveLateData, useRoutes } from "./routes.js";

test.beforeEach(({ page, chat: _ }) => serveLateData(page));

for (const [name, query] of Object.entries({ "React Router": "", "TanStack Router": "tanstack" })) {
  test(`the turn goes on from page to page in ${name}`, async ({ page, chat, model }) => {
    await chat.open(`/routes.html?router=${query}`);
    await useRoutes(page, chat, model);
  });
}

test("under a base path, the model learns when the app's guard has kept the user", async ({
  page,
  chat,
  model,
}) => {
  await model.will(
    [goTo("/orders")],
    [WAIT, goTo("/orders")],
    [goTo("/items/1")],
    [goTo("/orders?status=paid")],
  );
  await chat.open("/routes.html?base");
  await chat.send();
  await expect(page).toHaveURL("/store/orders");
  await page.evaluate("window.isBlocking = true");
  await model.release();
  await chat.done();
  const arrived = '{"ok":true,"path":"/orders"}';
  const stayed = '{"ok":false,"message":"The app stayed at /orders."}';
  expect(await model.results()).toEqual([arrived, arrived, stayed, stayed]);
});

test("the turn goes on although the router never answers", async ({ page, chat, model }) => {
  await page.clock.install();
  await model.will([goTo("/items/1")]);
  await chat.open("/routes.html?router=tanstack");
  await page.evaluate("window.isBlocking = true");
  await chat.send();
  await expect(async () => {
    await page.clock.fastForward(2000);
    expect((await model.report()).prompts).toHaveLength(2);
  }).toPass({ intervals: [100] });
  await chat.done();
  expect((await model.results())[0]).toContain("may have taken effect");
});

test("without `navigate` the browser loads the page, and a stored chat goes on there", async ({
  page,
  chat,
  model,
}) => {
  const location = `/routes.html?loads&chats&user=traveller-${crypto.randomUUID()}`;
  await page.route("**/offer", (route) => route.fulfill({ status: 302, headers: { location } }));
  await model.will([goTo("/offer")]);
  await chat.open(location);
  const loaded = page.waitForEvent("load");
  await chat.send();
  await loaded;
  await chat.button("Open assistant").click();
  await chat.done();
  expect(await model.results()).toEqual([expect.stringContaining("began to load")]);
  expect((await model.newestPrompt()).tools).toContain("go_to");
});

const REGISTER = `
  await customElements.whenDefined("pilot-chat");
  const chat = document.querySelector("pilot-chat");
  const here = document.title;
  const folder = location.pathname.replace(/[^/]*$/, "");
  chat.routes({routes: ["one", "two", "old"].map((name) => ({path: folder + name + ".html", description: "Page " + name}))});
  chat.action({name: "ring_" + here, description: "Ring.", handler: () => "Rang on " + here});`;

for (const [kind, attributes] of Object.entries({ "a stored": STORED, "the page's own": "" })) {
  test(`the element's routes load the next page, and ${kind} chat goes on there`, async ({
    page,
    pages,
    chat,
    model,
  }) => {
    const head = `${SCRIPT}<script type="module" src="${pages.file("app.js", REGISTER)}"></script>`;
    const body = `<input aria-label="Note"><pilot-chat ${attributes}></pilot-chat>`;
    const [one, two] = ["one", "two"].map((name) => pages.page(name, body, { head })) as [
      string,
      string,
    ];
    const old = one.replace("one.html", "old.html");
    await page.route(`**${old}`, (route) =>
      route.fulfill({ status: 302, headers: { location: one } }),
    );
    await model.will([goTo(two)], [call("ring_two")], [goTo(old)], [call("ring_one")]);
    await chat.open(one);
    await page.getByLabel("Note").fill("Half a thought");
    await chat.send();
    await chat.answerable();
    await chat.button("Confirm").click();
    await chat.done();

    const { prompts } = await model.report();
    expect(prompts).toHaveLength(5);
    expect(prompts[1]?.results.at(-1)).toContain('"page":"Page two"');
    expect(prompts[3]?.results.at(-1)).toContain('"page":"Page one"');
    const loading = expect.stringContaining("began to load");
    expect(await model.results()).toEqual([loading, "Rang on two", loading, "Rang on one"]);
  });
}
