// How the chat shares the screen with the page.
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { call, stopClock, test, WAIT } from "./fixtures.js";

/** The left and right edges of the page and of the sidebar. */
const edges = (page: Page) =>
  expect.poll(() =>
    page
      .locator("main, dialog")
      .evaluateAll((all) =>
        all.flatMap((it) => [it.getBoundingClientRect().left, it.getBoundingClientRect().right]),
      ),
  );

test("the sidebar leaves the page in view at every width above a phone's, in either direction", async ({
  page,
  chat,
}) => {
  await chat.open("/support.html");
  for (const [width, room] of [
    [642, 321],
    [899, 499],
    [1200, 800],
  ] as const) {
    await page.setViewportSize({ width, height: 700 });
    await edges(page).toEqual([0, room, room, width]);
  }
  await page.locator("#root").evaluate((root) => root.setAttribute("dir", "rtl"));
  await edges(page).toEqual([400, 1200, 0, 400]);

  await chat.button("Close assistant").click();
  await edges(page).toEqual([0, 1200, 0, 0]);
});

test("a className sets the sidebar's width and colours", async ({ page, chat }) => {
  await page.setViewportSize({ width: 1200, height: 700 });
  await chat.open("/support.html?own");
  await chat.box.fill("Go");

  await edges(page).toEqual([0, 700, 700, 1200]);
  await expect(page.getByRole("dialog")).toHaveCSS("background-color", "rgb(255, 250, 240)");
  await expect(chat.button("Send")).toHaveCSS("background-color", "rgb(0, 100, 90)");
});

test("long suggestions can be read on a laptop's screen, and leave room for the reply", async ({
  page,
  chat,
}) => {
  const suggestions = page.getByRole("button", { name: /^Go through/ });
  async function canReadEach(count: number) {
    await expect(suggestions).toHaveCount(count);
    for (const suggestion of await suggestions.all()) {
      await suggestion.focus();
      await expect(suggestion).toBeInViewport({ ratio: 0.99 });
    }
  }
  await page.setViewportSize({ width: 1280, height: 600 });
  await chat.open("/support.html?long");
  await canReadEach(6);
  await suggestions.first().click();
  await chat.done();

  await canReadEach(2);
  await expect(chat.log.getByText("All done.")).toBeInViewport();
  await chat.button("More…").click();
  await canReadEach(6);
});

for (const [screen, width, height, isMobile] of [
  ["a phone held sideways", 740, 340, true],
  ["a phone held sideways, with its keyboard up", 740, 180, true],
  ["a laptop at 200% zoom", 640, 330, false],
  ["a laptop at 400% zoom", 320, 200, false],
] as const) {
  test.describe(screen, () => {
    test.use({ viewport: { width, height }, isMobile, hasTouch: isMobile });

    for (const surface of ["sidebar", "popup", "modal"]) {
      test(`kept suggestions and Send can be reached in the ${surface}`, async ({
        page,
        chat,
      }, info) => {
        await chat.open(`/?surface=${surface}`);
        await chat.send();
        await chat.done();
        const file = { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") };
        await page.locator("input[type=file]").setInputFiles(file);
        await chat.box.fill("A long draft.\n".repeat(20));
        await expect(chat.button("Remove a.txt")).toBeVisible();
        await expect(chat.button("Send")).toBeInViewport({ ratio: 0.99 });
        await page.screenshot({ path: info.outputPath("draft.png") });
        expect(await violations(page)).toEqual([]);

        for (const name of ["Remove a.txt", "Pack for rain", "Refund ticket 7"]) {
          await chat.button(name).scrollIntoViewIfNeeded();
          await expect(chat.button(name)).toBeInViewport({ ratio: 0.9 });
        }
        await chat.button("Refund ticket 7").click();
        await chat.done(2);
      });
    }
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`on a phone, ${colorScheme}`, () => {
    test.use({
      viewport: { width: 375, height: 560 },
      isMobile: true,
      hasTouch: true,
      colorScheme,
    });

    test("a question with seven guests shows that there is more, and folds", async ({
      page,
      chat,
      model,
    }, info) => {
      async function check(state: string) {
        await page.screenshot({ path: info.outputPath(`${state}.png`) });
        expect(await violations(page)).toEqual([]);
      }
      const guests = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"].map((name) => ({ name }));
      const more = chat.button("More below");
      await model.will(
        [
          call("set_booking_fields", {
            values: { email: "a@b.no", address: { city: "Oslo" }, guests },
          }),
        ],
        [WAIT, call("submit_booking")],
      );
      await chat.open("/#booking");
      await expect(page.getByLabel("City")).toBeAttached();
      await chat.send();
      await expect(page.getByLabel("Guest 7")).toHaveValue("Gus");
      await model.release();
      await chat.answerable();
      await expect(more).toBeInViewport();
      await check("1-card");

      await chat.button("Close assistant").tap();
      await expect(chat.button("Fold the question")).toBeVisible();
      await chat.answerable();
      await expect(chat.confirmation.getByText("Gus")).not.toBeInViewport();
      await check("2-floating");
      await more.tap();
      await expect(more).toBeHidden();
      await expect(chat.confirmation.getByText("Gus")).toBeInViewport({ ratio: 0.99 });

      await chat.button("Fold the question").tap();
      await expect(chat.button("Confirm")).toBeHidden();
      await check("3-folded");
      await page.getByLabel("Guest 7").tap();
      await page.getByLabel("Guest 7").fill("Gustav");

      // A timer from before the clock stops could not be cleared.
      await expect(chat.confirmation.locator("[inert]")).toHaveCount(0);
      await stopClock(page);
      await chat.button("Show the question").tap();
      await expect(chat.confirmation.locator("[data-arriving]")).toBeVisible();
      await page.clock.resume();
      await chat.answerable();
      await chat.button("Confirm").tap();
      await expect(page.locator("output")).toContainText("Gustav");
    });
  });
}
