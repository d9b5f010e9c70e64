// Beside a modal dialog of the app's, the chat works or says that it does not.
import { expect } from "@playwright/test";
import { violations } from "./axe.js";
import { test, WAIT } from "./fixtures.js";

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

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true });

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
