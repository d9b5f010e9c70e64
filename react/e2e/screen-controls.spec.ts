// The screen works the browser's own controls, on pages that a server, htmx or Vue draws.
import { expect, type Page } from "@playwright/test";
import { type Pages, SCRIPT, STORED, test } from "./element-site.js";
import { call, fill, press } from "./fixtures.js";
import { confirm, isOutlined, told } from "./screen-controls.js";

function pageWith(pages: Pages, body: string, head = ""): string {
  return pages.page("home", `${body}<pilot-chat ${STORED} screen></pilot-chat>`, {
    head: SCRIPT + head,
    policy: "default-src 'self' 'unsafe-inline'",
  });
}

function formData(page: Page) {
  return page.evaluate(() => {
    const entries = [...new FormData(document.forms[0])].filter(([, it]) => typeof it === "string");
    return entries.map((entry) => entry.join("=")).join("&");
  });
}

const FORM = `<style>label { display: block }</style><form method="post">
  <label>Name <input name="name" value="Ann" maxlength="5"></label>
  <label>Notes <textarea name="notes"></textarea></label>
  <label>Count <input name="count" type="number" max="9"></label>
  <label>Volume <input name="volume" type="range" step="10"></label>
  <label>Day <input name="day" type="date"></label>
  <label>Hour <input name="hour" type="time"></label>
  <label>Start <input name="start" type="datetime-local"></label>
  <label>Month <input name="month" type="month"></label>
  <label>Colour <input name="colour" type="color"></label>
  <label>Town <input name="town" list="towns"></label><datalist id="towns"><option>Oslo</datalist>
  <label>Guests <select name="guests"><option value="0">1<option value="1">2<option value="2">3</select></label>
  <label>Owner <select name="owner"><option value="">---<option value="7">Bo<option value="8">Bo</select></label>
  <label>Days <select name="days" multiple><option selected>Mon<option>Tue<option>Wed</select></label>
  <label><input name="gift" type="checkbox" hidden> Gift</label>
  <fieldset><legend>Size</legend>
    <label><input type="radio" name="size" value="s" checked> Small</label>
    <label><input type="radio" name="size" value="l"> Large</label>
  </fieldset>
  <table>
    <tr><td>Kettle<td><input type="radio" name="main_job" value="k" aria-label="Pick" checked>
    <tr><td>Lamp<td><input type="radio" name="main_job" value="l" aria-label="Pick">
  </table>
  <div contenteditable aria-label="Letter"></div>
  <label>Scan <input name="scan" type="file"></label>
  <label>Code <input name="code" value="A1" readonly></label>
  <button>Save</button></form>`;

test("every native field is filled, read back and undone", async ({ page, pages, chat, model }) => {
  const fields: [name: string, given: unknown, told: string][] = [
    ["Name", "Bo", 'Name holds "Bo"'],
    ["Notes", "a\nb", 'Notes holds "a\\nb"'],
    ["Count", 3, 'Count holds "3"'],
    ["Volume", "70", 'Volume holds "70"'],
    ["Day", "2031-2-3", 'Day holds "2031-02-03"'],
    ["Hour", "2:30 pm", 'Hour holds "14:30"'],
    ["Start", "2031-02-03 09:00", 'Start holds "2031-02-03T09:00"'],
    ["Month", "2031-02", 'Month holds "2031-02"'],
    ["Colour", "#FF0000", 'Colour holds "#ff0000"'],
    ["Town", "Lund", 'Town holds "Lund"'],
    ["Guests", 2, 'Guests holds "2"'],
    ["Owner", "Bo (2)", 'Owner holds "Bo (2)"'],
    ["Days", ["wed", "Tue"], 'Days holds ["Tue","Wed"]'],
    ["Gift", true, "Gift holds true"],
    ["Small", "Large", 'Size holds "Large"'],
    ["Lamp > Pick", true, 'Main job holds "Pick (Lamp)"'],
    ["Letter", "Dear Bo,\nHello", 'Letter holds "Dear Bo,\\nHello"'],
  ];
  const fills = [fields.slice(0, 10), fields.slice(10)];
  await model.will(fills.map((it) => fill(Object.fromEntries(it))));
  await chat.open(pageWith(pages, FORM));
  await chat.send();
  await chat.done();
  expect((await told(model)).join(" ")).toBe(fields.map(([, , said]) => `${said}.`).join(" "));
  expect(await formData(page)).toBe(
    "name=Bo&notes=a\nb&count=3&volume=70&day=2031-02-03&hour=14:30&start=2031-02-03T09:00&month=2031-02" +
      "&colour=#ff0000&town=Lund&guests=1&owner=8&days=Tue&days=Wed&gift=on&size=l&main_job=l&code=A1",
  );
  await expect(chat.box).toBeFocused();

  await page.getByLabel("Guests").selectOption({ label: "3" });
  await chat.button("Undo").last().click();
  await expect(chat.log).toContainText("was left as it is.");
  expect(await formData(page)).toContain("&guests=2&owner=&days=Mon&size=s&main_job=k&");
  await expect(page.getByLabel("Letter")).toHaveText("");
});

test("a field is left alone if it cannot hold the value", async ({ page, pages, chat, model }) => {
  const fields: [name: string, given: unknown, why: string][] = [
    ["Scan", "a.pdf", "Only the user can choose a file."],
    ["Save", true, "It is no field. Use screen_press."],
    ["Name", "Annabel", "Expected at most 5 characters."],
    ["Count", 10, "Expected a value that is at most 9."],
    ["Volume", 75, "Expected a value that is in steps of 10."],
    ["Day", "2031-02-30", "Expected a real date or time, as YYYY-MM-DD."],
    ["Month", "May", "Expected the format YYYY-MM."],
    ["Guests", "", "Expected one of: 1, 2, 3."],
    ["Days", ["Tue", "Sun"], "Expected one of: Mon, Tue, Wed."],
    ["Gift", "perhaps", "Expected true or false, without quotes."],
    ["Code", "B2", "It is read-only or disabled."],
  ];
  await model.will([fill(Object.fromEntries(fields))]);
  await chat.open(pageWith(pages, FORM));
  const before = await formData(page);
  await chat.send();
  await chat.done();
  const reasons = fields.map(([name, , why]) => `${name}: ${why}`);
  expect(await told(model)).toEqual([`! ${reasons.join(" ")}`]);
  expect(await formData(page)).toBe(before);
  await expect(chat.log).toContainText(/Failed.*Scan: Only you can choose a file\./s);
  await expect(chat.button("Undo")).toBeHidden();
});

test("Vue's fields, a shadow root's and a frame's are used", async ({
  page,
  pages,
  chat,
  model,
}) => {
  const form = (name: string) =>
    `<form method="post" onsubmit="event.preventDefault(); this.lastChild.value = 'Sent ' + this[0].value">
      <label>${name} <input></label><button data-pilot="safe">Send ${name}</button><output role="status"></output></form>`;
  const app = `import { createApp, h, reactive, vModelDynamic, withDirectives } from "/pilot/vue.js";
    const state = window.state = reactive({ Seats: 1, Meal: "Fish", Pet: false });
    const field = (name, tag, props, children) => withDirectives(
      h(tag, { ...props, title: name, "onUpdate:modelValue": (it) => state[name] = it }, children),
      [[vModelDynamic, state[name], "", { lazy: true }]]);
    createApp(() => h("form", [
      field("Seats", "input", { type: "number" }),
      field("Meal", "select", {}, ["Fish", "Beans"].map((it) => h("option", it))),
      field("Pet", "input", { type: "checkbox" }),
      h("button", "Book " + state.Seats),
    ])).mount("#app");`;
  await model.will(
    [fill({ Seats: 3, Meal: "Beans", Pet: true, Shade: "a", Frame: "b" })],
    [press("Send Shade"), press("Send Frame")],
  );
  await chat.open(
    pageWith(
      pages,
      `<div id="app"></div><script type="module">${app}</script>
      <div><template shadowrootmode="open">${form("Shade")}</template></div>
      <iframe src="${pages.file("frame.html", form("Frame"))}"></iframe>`,
    ),
  );
  await chat.send();
  await chat.done();
  expect(await page.evaluate("({ ...state })")).toEqual({ Seats: 3, Meal: "Beans", Pet: true });
  expect(await model.screen()).toMatch(/"Book 3".*Sent a.*Sent b/s);
  expect((await told(model))[0]).toMatch(/^Seats holds "3".* Frame holds "b"\.$/);
});

test("a combobox's search is found in its popup, with no focus on it", async ({
  page,
  pages,
  chat,
  model,
}) => {
  const widget = `const box = document.querySelector("[role=combobox]");
    const list = (text) => ["Ann", "Di Lee", "Di"].filter((it) => it.toLowerCase().includes(text)).slice(0, 2)
      .map((it) => '<li role="option">' + it).join("");
    box.onmousedown = () => {
      box.ariaExpanded = true;
      popup.innerHTML = '<input type="search"><ul role="listbox">' + list("") + "</ul>";
    };
    popup.oninput = ({ target }) => setTimeout(() => popup.lastChild.innerHTML = list(target.value), 200);
    popup.onmouseup = ({ target }) => {
      box.textContent = target.textContent;
      box.ariaExpanded = false;
      popup.replaceChildren();
    };`;
  await model.will([fill({ Owner: "di" })]);
  await chat.open(
    pageWith(
      pages,
      `<input type="search" title="Site"><div id="popup"></div>
      <form method="post"><p role="combobox" aria-label="Owner">Ann</p><button>Save</button></form>
      <script>${widget}</script>`,
    ),
  );
  await chat.send();
  await chat.done();
  expect(await told(model)).toEqual(['Owner holds "Di".']);
  await expect(page.getByTitle("Site")).toHaveValue("");
});

for (const version of [2, 4]) {
  test(`htmx ${version}'s search and button are waited for`, async ({
    page,
    pages,
    chat,
    model,
  }) => {
    const deleted: string[] = [];
    await page.route("**/jobs?q=lamp", (route) =>
      route.fulfill({
        body: '<li>Lamp <button id="scrap" hx-delete="/jobs/2" hx-target="closest li" hx-swap="outerHTML">Scrap</button>',
      }),
    );
    await page.route("**/jobs/2", (route) => {
      deleted.push(route.request().method());
      return route.fulfill({ body: '<li role="status">The lamp is scrapped.' });
    });
    await model.will([fill({ Search: "lamp" })], [press("Lamp > Scrap")]);
    await chat.open(
      pageWith(
        pages,
        `<input type="search" name="q" placeholder="Search" hx-get="/jobs" hx-target="ul"
          hx-trigger="keyup changed delay:500ms"><ul></ul>`,
        `<script src="/pilot/htmx-${version}.js"></script>`,
      ),
    );
    await chat.send();
    await chat.answerable();
    expect(await isOutlined(page, "#scrap")).toBe(true);
    await confirm(chat, "Press Scrap");
    await chat.done();
    expect(deleted).toEqual(["DELETE"]);
    expect(await model.screen()).toContain("The lamp is scrapped.");
    await expect(chat.log).toContainText(
      /Filled in Search.*Pressed Scrap.*Lamp.*The page then showed:.*The lamp is scrapped\./s,
    );
  });
}

test("a control is outlined while it is used, and a popover outlasts its question", async ({
  page,
  pages,
  chat,
  model,
}) => {
  const note = "(window.seen ??= []).push(getComputedStyle(this).outlineStyle)";
  await model.will(
    [fill({ Note: "a" }), press("More")],
    [press("Archive")],
    [call("screen_point", { ref: "Help" })],
  );
  await chat.open(
    pageWith(
      pages,
      `<input title="Note" data-pilot="safe" oninput="${note}">
      <button popovertarget="more">More</button>
      <div id="more" popover><button onclick="${note}; more.hidePopover()">Archive</button></div>
      <p style="margin-top: 200vh"><a href="/help">Help</a>`,
    ),
  );
  await chat.send();
  await confirm(chat, "Press Archive");
  await chat.done();
  expect(await page.evaluate("seen")).toEqual(["solid", "solid"]);
  await expect(page.getByRole("link", { name: "Help" })).toBeInViewport();
  await expect(chat.log).toContainText(/Pressed More.*Pressed Archive.*Pointed to Help/s);
  await expect.poll(() => isOutlined(page, "[title=Note]")).toBe(false);
});

test("typing from before the screen's code, or in a frame, is asked about", async ({
  page,
  pages,
  chat,
  model,
}) => {
  let load!: () => void;
  const loading = new Promise<void>((resolve) => (load = resolve));
  await page.route("**/screen-*.js", (route) => loading.then(() => route.continue()));
  await model.will([fill({ Name: "Bo" })], [fill({ Framed: "Bo" })]);
  await chat.open(
    pageWith(
      pages,
      `${FORM}<iframe srcdoc='<form method="post"><input title="Framed"><button>Go</button>'></iframe>`,
    ),
  );
  await page.getByLabel("Name").fill("Cy");
  await page.frameLocator("iframe").getByTitle("Framed").fill("Di");
  await chat.box.click();
  load();
  await chat.send();
  await confirm(chat, "Fill in Name");
  await confirm(chat, "Fill in Framed");
  await chat.done();
});

test("an Undo that the server refuses is not called undone", async ({
  page,
  pages,
  chat,
  model,
}) => {
  await page.route("**/alerts/*", (route) =>
    route.fulfill({ status: route.request().url().endsWith("true") ? 204 : 500 }),
  );
  await model.will([fill({ Alerts: true })]);
  const save = "fetch('/alerts/' + checked, { method: 'POST' })";
  await chat.open(
    pageWith(pages, `<input type="checkbox" title="Alerts" data-pilot="safe" onchange="${save}">`),
  );
  await chat.send();
  await chat.done();
  await chat.button("Undo").click();
  await expect(chat.log).toContainText("It was not all undone.");
});

test("on a phone, an editor behind the chat is filled", async ({ page, pages, chat, model }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await model.will([fill({ Letter: "Dear Bo" })]);
  await chat.open(pageWith(pages, FORM));
  await chat.send();
  await chat.done();
  expect(await told(model)).toEqual(['Letter holds "Dear Bo".']);
  await expect(chat.box).toHaveValue("");
});
