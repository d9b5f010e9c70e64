// Each state is checked with axe, and leaves a screenshot in test-results/ to look at.
import { expect, type Page, type TestInfo } from "@playwright/test";
import { violations } from "./axe.js";
import { type Chat, call, storeChats, test, WAIT } from "./fixtures.js";

const wide = { viewport: { width: 1200, height: 860 } };
const phone = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

const ANSWER = `## Trains to Bergen

The **08:25** has the best views. See the [timetable](/times), or use the code \`FJORD\`.

| Leaves | Arrives | Changes | Operator | Price |
| --- | --- | --- | --- | --- |
| 08:25 | 15:04 | None | Bergensbanen | 899 |
| 12:03 | 19:10 | Drammen | Bergensbanen | 649 |

- Sit on the left
- [x] Bring lunch

\`\`\`
ticket --from Oslo --to Bergen --at 08:25 --seat window --class standard
\`\`\`

All done.`;

/** The controls that are too small for a finger. Links in a sentence, and the app's own buttons, are left out. */
function smallTargets(page: Page) {
  return page
    .locator(
      ".pilot :is(button, summary, textarea, input:enabled):not(.pilot-guard button:not([class]))",
    )
    .filter({ visible: true })
    .evaluateAll((all: HTMLElement[]) =>
      all
        .map((it) => it.closest("label") ?? it)
        .filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 44)
        .map((it) => `${it.offsetWidth} by ${it.offsetHeight}: ${it.outerHTML.slice(0, 120)}`),
    );
}

function checker(page: Page, chat: Chat, info: TestInfo) {
  return async (state: string) => {
    await page.screenshot({ path: info.outputPath(`${state}.png`) });
    expect.soft(await violations(page), state).toEqual([]);
    await expect.soft(chat.button("Go to the newest message"), state).toBeHidden();
    if (await page.evaluate(() => matchMedia("(pointer: coarse)").matches))
      expect.soft(await smallTargets(page), state).toEqual([]);
    const scrolling = chat.log.or(page.getByRole("navigation", { name: "Chats" }));
    for (const box of await page.locator("html").or(scrolling).all()) {
      expect.soft(await box.evaluate((it) => it.scrollWidth - it.clientWidth), state).toBe(0);
    }
  };
}

for (const [surface, colorScheme, screen] of [
  ["sidebar", "light", wide],
  ["popup", "dark", wide],
  ["modal", "dark", wide],
  ["view", "light", wide],
  ["sidebar", "light", phone],
  ["popup", "dark", phone],
] as const) {
  const name = `${surface}, ${colorScheme}, ${screen === phone ? "phone" : "wide"}`;
  const tag = surface === "sidebar" && screen === wide ? "@smoke" : [];

  test.describe(name, { tag }, () => {
    test.use({ ...screen, colorScheme, contextOptions: { reducedMotion: "reduce" } });

    test("fits its screen and passes axe in each state", async ({ page, chat, model }, info) => {
      const check = checker(page, chat, info);
      await model.will(
        [{ think: "They need a train." }, call("search_trains", { destination: "Bergen" })],
        [ANSWER],
        [call("add_item", { thing: "Hat" })],
        [
          call("add_item", { item: "Cat" }),
          call("update_items", { value: ["Passport", "Raincoat", "Boots"] }),
          call("pick_seat", { seats: ["Window", "Aisle"] }),
        ],
        [{ fail: 429 }],
      );
      await chat.open(`/?surface=${surface}`);
      await check("1-empty");
      await chat.button("Find a train to Bergen").click();
      await expect(chat.log.getByRole("progressbar")).toBeVisible();
      await check("2-progress");
      await model.release();
      await chat.done();
      await check("3-answer");
      await chat.button("Bad reply").click();
      await check("3-comment");
      await chat.button("Pack for rain").click();
      await chat.answerable();
      await expect(chat.log).toContainText(/Update itemsWaiting for you.*Pick seatQueued/);
      await check("4-confirmation");
      await chat.button("Confirm").click();
      await expect(chat.button("Aisle")).toBeVisible();
      await chat.answerable();
      await check("5-question");
      await chat.button("Aisle").click();
      await expect(page.getByRole("alert")).toBeVisible();
      await check("6-error");
    });
  });
}

for (const [surface, colorScheme, screen] of [
  ["sidebar", "dark", wide],
  ["modal", "light", wide],
  ["popup", "light", phone],
  ["view", "dark", phone],
] as const) {
  test.describe(`${surface}, ${colorScheme}, ${screen === phone ? "phone" : "wide"}`, () => {
    test.use({ ...screen, colorScheme, contextOptions: { reducedMotion: "reduce" } });

    test("stored chats fit and pass axe", async ({ page, chat, model }, info) => {
      const check = checker(page, chat, info);
      await chat.openStored(`surface=${surface}`);
      await storeChats(page, [
        "Hotels",
        "مرحبا بالعالم",
        "W".repeat(90),
        "What to see in Bergen when it rains all week",
      ]);
      await model.will(["Take the 08:25."], ["The night train", WAIT]);
      await chat.send("Find a train");
      await chat.button("Regenerate").click();
      await expect(chat.log).toContainText("The night train");
      await chat.button("Stop").click();
      await expect(chat.log).toContainText("Stopped2 of 2");
      await chat.button("Edit").click();
      await check("1-branches");
      await chat.button("Chats").click();
      await chat.button("Delete Hotels").click();
      await page.getByRole("button", { name: /^Rename What to see/ }).click();
      await check("2-list");
    });

    test("so do an interrupted call and a lost connection", async ({
      page,
      context,
      chat,
      model,
    }, info) => {
      await model.will(
        [call("search_trains", { destination: "Bergen" })],
        ["Let me look again", WAIT],
      );
      await chat.openStored(`surface=${surface}`);
      await chat.send("Find a train");
      await expect(chat.log.getByRole("progressbar")).toBeVisible();
      await chat.button("Stop").click();
      await chat.send("Try again");
      await expect(chat.log).toContainText("Let me look again");
      await context.setOffline(true);
      await expect(page.getByText("Reconnecting…")).toBeVisible();
      await checker(page, chat, info)("reconnecting");
    });
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  for (const screen of [wide, phone]) {
    test.describe(`${colorScheme}, ${screen === phone ? "phone" : "wide"}`, () => {
      test.use({ ...screen, colorScheme, contextOptions: { reducedMotion: "reduce" } });

      test("a question fits and passes axe in each place", async ({ page, chat, model }, info) => {
        const check = async (state: string) => {
          // Axe passes over what is inert.
          await chat.answerable();
          await expect(chat.button("Confirm")).toBeInViewport({ ratio: 1 });
          await checker(page, chat, info)(state);
        };
        await model.will([
          call("update_queue", { value: ["Cy", "Ann"] }),
          call("pick_desk"),
          call("print_ticket", { hasPaper: true }),
          call("give_voucher", { to: "Ann", amount: 5 }),
          call("refund_ticket", { ticket: 7, amount: 500 }),
        ]);
        await chat.open("/desk.html");
        await chat.send();
        await check("1-changes");
        await chat.button("Confirm").click();
        // A click on an inert button would be tried again from other scroll positions.
        for (const name of ["North", "Say why not"]) {
          await expect(chat.button(name)).toBeVisible();
          await chat.answerable();
          await chat.button(name).click();
        }
        await page.getByLabel("Amount").fill("5000");
        await chat.button("Confirm").click();
        await check("2-card");
        await chat.button("Close assistant").click();
        await check("3-floating");
        await chat.button("Decline").click();
        await expect(chat.confirmation).toContainText("4 of 4");
        await page.goto("/desk.html?modal");
        await check("4-modal");
      });

      test("so does a question about several calls", async ({ page, chat, model }, info) => {
        await model.will(["Socks", "Passport"].map((item) => call("remove_item", { item })));
        await chat.open();
        await chat.send();
        await chat.answerable();
        const box = page.getByRole("checkbox", { name: "Socks" });
        await box.uncheck();
        await checker(page, chat, info)("1-group");
        expect((await box.boundingBox())?.height).toBeLessThan(30);
      });
    });
  }
}
