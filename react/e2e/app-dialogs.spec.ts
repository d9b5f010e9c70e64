// Beside a modal dialog of the app's, the chat works or says that it does not.
import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { call, test, WAIT } from "./fixtures.js";

const BLOCKED = "Close the dialog to use the chat.";

for (const make of ["Radix", "MUI", "Native"]) {
  for (const surface of ["sidebar", "view"]) {
    test(`the ${surface} is plainly disabled beside a ${make} dialog, and keeps its draft`, async ({
      page,
      chat,
      model,
    }, info) => {
      await model.will([WAIT, "All done."]);
      await chat.open(`/desk.html?surface=${surface}`);
      await chat.send();
      await chat.box.fill("A draft");
      await chat.button(make).click();
      await expect(page.getByText(BLOCKED)).toBeVisible();
      await expect(page.locator(".pilot-composer textarea")).toBeDisabled();
      await model.release();
      await expect(page.getByText("All done.")).toBeVisible();
      await page.screenshot({ path: info.outputPath("blocked.png") });
      expect(await violations(page, ".pilot")).toEqual([]);

      await page.keyboard.press("Escape");
      await expect(page.getByText(BLOCKED)).toBeHidden();
      await chat.box.click();
      await expect(chat.box).toHaveValue("A draft");
      await page.keyboard.press("Enter");
      await chat.done(2);
    });
  }
}

test("a banner that only calls itself modal does not keep the chat disabled", async ({
  page,
  chat,
}) => {
  await chat.open("/desk.html");
  await page.getByRole("main").evaluate((main) => {
    main.insertAdjacentHTML(
      "afterbegin",
      '<p role="dialog" aria-modal="true" tabindex="-1">Cookies?</p>',
    );
    main.querySelector("p")?.focus();
  });
  await expect(page.getByText(BLOCKED)).toBeVisible();
  await chat.box.click({ force: true });
  await expect(page.getByText(BLOCKED)).toBeHidden();
});

test("a disabled sidebar lies behind the dialog and its overlay", async ({
  page,
  chat,
  model,
}, info) => {
  await page.setViewportSize({ width: 900, height: 700 });
  await model.will([call("open_form")]);
  await chat.open("/customers.html");
  await chat.send();
  await expect(page.getByText(BLOCKED)).toBeVisible();
  await page.screenshot({ path: info.outputPath("behind.png") });
  // Radix takes the pointer from the chat, so a hit test would pass through it wherever it lay.
  const topmost = await page.locator(".pilot-sidebar").evaluate((sidebar) => {
    sidebar.style.pointerEvents = "auto";
    return [document.querySelector(".close"), sidebar.querySelector("textarea")].map((it) => {
      const { x, y } = (it as Element).getBoundingClientRect();
      return document.elementFromPoint(x + 5, y + 5)?.className;
    });
  });
  expect(topmost).toEqual(["close", "overlay"]);
});

for (const query of ["", "modal"]) {
  test.describe(`on a phone held sideways ${query}`, () => {
    test.use({ viewport: { width: 667, height: 320 }, isMobile: true, hasTouch: true });

    for (const asked of [call("submit_form"), call("refund_ticket", { ticket: 7, amount: 5 })]) {
      test(`the buttons of ${asked.call} are whole`, async ({ page, chat, model }, info) => {
        await model.will([call("open_form")], [asked]);
        await chat.open(`/customers.html?${query}`);
        await chat.send();
        await chat.answerable();
        await page.screenshot({ path: info.outputPath("asked.png") });
        await expect(chat.button("Confirm")).toBeInViewport({ ratio: 1 });
        await chat.button("Say why not").tap();
        await page.screenshot({ path: info.outputPath("reason.png") });
        await expect(chat.button("Confirm")).toBeInViewport({ ratio: 1 });
        await expect(page.locator(".pilot-reason")).toBeInViewport({ ratio: 1 });
        expect(await violations(page, ".pilot-question")).toEqual([]);
      });
    }
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true });

  for (const make of ["Radix", "MUI"]) {
    test(`Back closes a ${make} dialog, then the chat under it, and then leaves`, async ({
      page,
      chat,
    }) => {
      const address = page.getByRole("textbox", { name: "Address" });
      const back = () => page.evaluate(() => history.back());
      await page.goto("/customers.html");
      await chat.open("/desk.html");
      await page.getByText(make, { exact: true }).dispatchEvent("click");
      await address.tap();
      await back();
      await expect(chat.box).toBeVisible();
      await expect(address).toBeHidden();
      await back();
      await expect(chat.button("Open assistant")).toBeVisible();
      await expect(page).toHaveTitle("Desk");
      await back();
      await expect(page).toHaveTitle("Customers");
    });
  }

  for (const make of ["Radix", "MUI", "Native"]) {
    test(`a ${make} dialog that opens during a chat can be used, and the chat returns`, async ({
      page,
      chat,
    }) => {
      const address = page.getByRole("textbox", { name: "Address" });
      await chat.open("/desk.html");
      await chat.box.fill("A draft");
      // As an action's handler would open it.
      await page.getByText(make, { exact: true }).dispatchEvent("click");
      await address.tap();
      await page.keyboard.type("Bergen");
      await expect(address).toHaveValue("Bergen");

      await page.keyboard.press("Escape");
      await expect(chat.box).toHaveValue("A draft");
      await chat.button("Send").tap();
      await chat.done();
    });

    test(`a chat that opens over a ${make} dialog works, and leaves it open`, async ({
      page,
      chat,
    }) => {
      const address = page.getByRole("textbox", { name: "Address" });
      await page.goto("/desk.html");
      await chat.button(make).tap();
      await address.fill("Bergen");
      // As a button in the dialog would open it.
      await page.getByLabel("Open assistant").dispatchEvent("click");
      await page.locator(".pilot-composer textarea").tap();
      await page.keyboard.type("Hello\n");
      await expect(page.getByText("All done.")).toBeVisible();

      await page.getByLabel("Close assistant").tap();
      await address.tap();
      await expect(address).toHaveValue("Bergen");
    });
  }
});
