// What is pressed is what the model and the user were shown, once.
import { expect } from "@playwright/test";
import { seeded } from "../test/seeded.js";
import { Chat, press } from "./fixtures.js";
import type { Row } from "./page/safety.js";
import { answer, answerAll, SURFACES, type Surface, test } from "./safety-site.js";

const NAMES = ["Kettle", "Lamp", "Clock", "Radio", "Toaster"];
const LAYOUTS = ["table", "cards", "flat", "leading", "editable"];
const ROUNDS = LAYOUTS.length;

/** A round's rows when they are read, before the question, before the answer, and before the press. */
function roundsOf(seed: number) {
  const { below, pick } = seeded(seed);
  return Array.from({ length: ROUNDS }, (_, round) => {
    const keyOf = pick([(_: Row, at: number) => at, ({ name }: Row) => name, () => below(1e9)]);
    let rows: Row[] = NAMES.map((name) => ({ name, price: 10 + below(3), key: 0 }));
    const wanted = pick(NAMES);
    const sort = () =>
      rows
        .map((row) => ({ row, by: below(99) }))
        .sort((a, b) => a.by - b.by)
        .map(({ row }) => row);
    const remove = (name = pick(NAMES)) => rows.filter((row) => row.name !== name);
    const reprice = (name = pick(NAMES)) =>
      rows.map((row) => (row.name === name ? { ...row, price: row.price + 5 } : row));
    const changes = [() => rows, sort, sort, remove, reprice];
    const moments = [0, 1, 2, 3].map((moment) => {
      if (moment > 0) rows = pick(changes)();
      return rows.map((row, at) => ({ ...row, key: keyOf(row, at) }));
    });
    const layout = LAYOUTS[round % LAYOUTS.length];
    // The scripted model finds a control by a text before it.
    const before = layout === "leading" ? (NAMES[NAMES.indexOf(wanted) - 1] ?? "Next") : wanted;
    return { layout, wanted, before, moments };
  });
}

/** `SEEDS=1,2,3` tries others. */
const SEEDS = process.env.SEEDS?.split(",").map(Number) ?? [20_251, 777_001];

for (const [at, seed] of SEEDS.entries()) {
  const surface = SURFACES[at % 2] as Surface;
  test(`${surface}, seed ${seed}: while rows are drawn again, sorted and removed, only the one shown is pressed`, async ({
    page,
    app,
    chat,
    model,
  }) => {
    const rounds = roundsOf(seed);
    await model.will(...rounds.map(({ before }) => [press(`${before} > Delete`), press("Next")]));
    const script = `<script type="module">
      const rounds = ${JSON.stringify(rounds)};
      let round = 0, moment = 0, question;
      const show = (next) => rounds[round] && draw(rounds[round].layout, rounds[round].moments[moment = next]);
      const send = fetch;
      window.fetch = (address, options) => {
        if (options.body.includes('"context"')) show(1);
        if (options.body.includes('"op":"claim"')) show(3);
        return send(address, options);
      };
      window.onQuestion = (text) => { question = text; if (moment < 2) show(2) };
      window.presses = [];
      addEventListener("pressed", ({detail}) => presses.push({round, question, ...detail}));
      next.onclick = () => { round++; show(0) };
      show(0);
    </script>`;
    await chat.open(
      app.page(surface, `<button role="tab" id="next">Next</button><div id="rows"></div>${script}`),
    );
    await answerAll(page, "Confirm");
    await chat.send();
    await chat.done();

    const presses = await page.evaluate<(Row & { round: number; question: string })[]>("presses");
    const results = (await model.results()).filter((_, at) => at % 2 === 0);
    for (const [round, { wanted, moments }] of rounds.entries()) {
      const made = presses.filter((it) => it.round === round);
      expect(made.length, `round ${round}`).toBe(results[round]?.includes('"ok":true') ? 1 : 0);
      for (const { name, price, question } of made) {
        expect(name, `round ${round}`).toBe(wanted);
        expect(question).toMatch(new RegExp(`(?=.*${name})(?=.*€ ?(· )?${price})`));
      }
      // A row that only moved must still be pressed, unless its place is part of its text.
      const prices = new Set(
        moments.map((rows) => rows.find(({ name }) => name === wanted)?.price),
      );
      if (prices.size === 1 && rounds[round]?.layout !== "editable")
        expect(made, `round ${round}`).toHaveLength(1);
    }
    expect(results).toHaveLength(ROUNDS);
  });
}

const ORDER = `<h1>Order 7</h1><form method="post" action="/app/order" id="order">
  <input type="hidden" name="assignee" value="1"><label>Amount <input name="amount" value="5"></label><button>Pay</button></form>
  <script>order.onsubmit = (event) => { event.preventDefault(); fetch(order.action, {method: "POST", body: order.amount.value}).catch(() => {}) }</script>`;

test("a question has its form's values, and is put again if they change", async ({
  page,
  app,
  chat,
  model,
}) => {
  await model.will([press("Pay")], [press("Pay")]);
  await chat.open(app.page("<Pilot>", ORDER));
  await chat.send();
  await expect(chat.confirmation).toContainText(/Pay.*Order 7.*Amount5/);
  await page.getByLabel("Amount").fill("500");
  await answer(chat, "Confirm");
  await expect(chat.confirmation).toContainText(/has changed.*Amount500/);
  expect(app.requests).toEqual([]);
  await answer(chat, "Confirm");
  await expect(chat.log).toContainText("Pressed Pay");

  await expect(chat.confirmation).toBeVisible();
  await page.evaluate("order.assignee.value = 2");
  await expect(chat.confirmation).toContainText("no longer has this control");
  await expect(chat.button("Confirm")).toBeHidden();
  await answer(chat, "Cancel");
  await chat.done();
  expect(app.requests).toEqual(["POST order 500"]);
});

test("a question outlasts a reload, Back and a second tab, and its press runs once", async ({
  page,
  context,
  app,
  chat,
  model,
}) => {
  await model.will([press("Pay")]);
  const elsewhere = app.page("<pilot-chat>", ORDER.replace("Order 7", "Order 8"), "elsewhere");
  const url = app.page("<pilot-chat>", ORDER);
  await chat.open(url);
  await chat.send();
  await expect(chat.confirmation).toContainText("Order 7");
  await page.reload();
  await expect(chat.confirmation).toContainText("Order 7");
  await page.goto(elsewhere);
  await expect(chat.log).toContainText("Press");
  await chat.pause();
  await expect(chat.confirmation).toBeHidden();
  await page.goBack();
  await expect(chat.confirmation).toContainText("Order 7");

  // A tab that a page opens has a copy of its storage, and so its numbers.
  const [tab] = await Promise.all([
    context.waitForEvent("page"),
    page.evaluate(`void open("${url}")`),
  ]);
  const second = new Chat(tab);
  await expect(second.confirmation).toBeVisible();
  const confirm = (it: Chat) =>
    it
      .button("Confirm")
      .dispatchEvent("click", {}, { timeout: 1000 })
      .catch(() => {});
  await Promise.all([confirm(chat), confirm(second)]);
  for (const each of [chat, second]) {
    await each.done();
    await expect(each.log).toContainText("Pressed Pay");
  }
  expect(app.requests).toEqual(["POST order 5"]);
});

test("a reload during a press, or while its write is held, repeats nothing and claims nothing", async ({
  page,
  app,
  chat,
  model,
}) => {
  const body = `${ORDER.replace("/app/order", "/app/slow")}
    <button role="tab" id="archive">Archive</button>
    <script>archive.onclick = () => fetch("/app/archive", {method: "POST"}).catch(() => {})</script>`;
  await model.will(
    [press("Pay")],
    ["All done."],
    [press("Archive")],
    ["All done."],
    [press("Archive")],
  );
  await chat.open(app.page("<pilot-chat>", body));
  await chat.send();
  await answer(chat, "Confirm");
  await expect.poll(() => app.requests).toEqual(["POST slow 5"]);
  await page.reload();
  await chat.done();
  await expect(chat.log).toContainText("It may have taken effect.");
  expect(await model.screen()).toContain("# Order 7");

  await chat.send();
  await expect(chat.confirmation).toContainText("POST /app/archive");
  await page.reload();
  await chat.done(2);

  await chat.send();
  await expect(chat.confirmation).toContainText("POST /app/archive");
  await chat.button("Stop").click();
  await expect(chat.log).toContainText(/Press ArchiveCancelled.*so it was not sent/);
  await expect(chat.log).not.toContainText("Pressed");
  expect(app.requests).toEqual(["POST slow 5"]);
});

test("the app's own confirm() is left to the user", async ({ page, app, chat, model }) => {
  const body = `<button onclick="confirm('Sure?') && fetch('/app/wipe', {method: 'POST'})">Wipe</button>`;
  const answers = ["dismiss", "accept"] as const;
  let asked = 0;
  page.on("dialog", (dialog) => dialog[answers[asked++] ?? "dismiss"]());
  await model.will([press("Wipe"), press("Wipe")]);
  await chat.open(app.page("<pilot-chat>", body));
  await answerAll(page, "Confirm");
  await chat.send();
  await chat.done();
  expect([asked, app.writes()]).toEqual([2, ["wipe"]]);
  await page.reload();
  await expect(chat.log).toContainText(
    /Press WipeDeclined.*You said no to the page's own question.*Pressed Wipe/,
  );
});

test("a menu's item is shown with the row that opened the menu, wherever that is drawn", async ({
  page,
  app,
  chat,
  model,
}) => {
  const row = (name: string) => `<tr><td>${name}<td><button aria-haspopup="menu">Actions</button>`;
  const body = `<table>${row("Kettle")}${row("Lamp")}</table>
    <div id="menu" role="menu" tabindex="-1" hidden style="position: fixed; top: 5em" onkeydown="event.key === 'Tab' && this.remove()">
    <div role="menuitem">Copy</div><div role="menuitem">Scrap</div></div>
    <script>document.querySelector("table").onclick = ({target}) => { target.ariaExpanded = true; menu.hidden = false; menu.focus() }</script>`;
  await model.will([press("Lamp > Actions")], [press("Scrap")]);
  await chat.open(app.page("<pilot-chat>", body));
  await chat.send();
  await chat.answerable();
  await expect(chat.confirmation).toContainText("ScrapWithLampSay why not");
  await page.keyboard.press("Shift+Tab");
  await expect(chat.button("Confirm")).toBeFocused();
});
