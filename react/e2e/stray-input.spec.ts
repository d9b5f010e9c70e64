// A key or a click that was meant for the chat, or for a question, does nothing in the app.
import { expect, type Page } from "@playwright/test";
import { call, stopClock, test, WAIT } from "./fixtures.js";

const refund = call("refund_ticket", { ticket: 7, amount: 500 });
const nameField = (page: Page) => page.locator("input[name=name]");
const dialog = (page: Page) => page.locator(".dialog");
const draft = (page: Page) => page.locator(".pilot-composer textarea");
const savedNothing = (page: Page) => expect(page.getByTestId("saved")).toHaveText("[]");

async function centreOf(page: Page, name: string) {
  const box = await page.getByRole("button", { name }).boundingBox();
  if (!box) throw new Error(`"${name}" is not showing.`);
  return [box.x + box.width / 2, box.y + box.height / 2] as const;
}

for (const query of ["inPage", ""]) {
  for (const answer of ["a reason", "Confirm"]) {
    test(`Enter on ${answer} saves nothing, held or pressed twice ${query}`, async ({
      page,
      chat,
      model,
    }) => {
      await model.will([call("new_customer")], [refund]);
      await chat.open(`/customers.html?${query}`);
      await chat.send();
      await chat.answerable();
      await nameField(page).fill("Half");
      if (answer === "Confirm") {
        await chat.button("Confirm").focus();
      } else {
        await chat.button("Say why not").click();
        await page.keyboard.type("Too much");
      }
      await page.evaluate(() =>
        document.addEventListener("keydown", () => (document.title = "Key")),
      );
      await stopClock(page);
      await page.keyboard.down("Enter");
      await expect(nameField(page)).toBeFocused();
      await page.clock.runFor(900);
      await page.keyboard.down("Enter");
      await page.keyboard.up("Enter");
      await page.clock.runFor(200);
      await page.keyboard.press("Enter");
      await page.clock.runFor(600);
      await page.clock.resume();
      await expect(page.getByText("All done.")).toBeVisible();
      await savedNothing(page);
      await expect(page).toHaveTitle("Customers");

      await page.keyboard.press("Enter");
      await expect(page.getByTestId("saved")).toHaveText('["Half"]');
    });
  }
}

test("a held Escape cancels a modal question, and leaves the app's dialog open", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("open_form")], [refund]);
  await chat.open("/customers.html?modal");
  await chat.send();
  await chat.answerable();
  await page.keyboard.down("Escape");
  await expect(nameField(page)).toBeFocused();
  await page.keyboard.down("Escape");
  await page.keyboard.up("Escape");
  await expect(page.getByText("All done.")).toBeVisible();
  await expect(dialog(page)).toBeVisible();
});

for (const hasTouch of [false, true]) {
  test.describe(hasTouch ? "a double tap" : "a double click", () => {
    // The question is clear of the dialog here, so the overlay is under all of it.
    test.use({ hasTouch, viewport: { width: 1280, height: 1100 } });

    for (const name of ["Cancel", "Confirm", "Fold the question"]) {
      test(`on ${name} does not reach what is under the question`, async ({
        page,
        chat,
        model,
      }) => {
        await model.will([call("open_form")], [refund]);
        await chat.open("/customers.html");
        await chat.send();
        await chat.answerable();
        const [x, y] = await centreOf(page, name);
        const press = (dx: number) =>
          hasTouch ? page.touchscreen.tap(x + dx, y) : page.mouse.click(x + dx, y);
        await stopClock(page);
        await press(0);
        await expect(chat.button("Cancel")).toBeHidden();
        await page.clock.runFor(200);
        await press(4);
        await page.clock.runFor(600);
        await page.clock.resume();
        await chat.pause();
        await expect(dialog(page)).toBeVisible();

        await press(0);
        await expect(dialog(page)).toBeHidden();
      });
    }
  });
}

test("a submit that fails leaves the focus in the chat", async ({ page, chat, model }) => {
  await model.will([call("submit_form")]);
  await chat.open("/customers.html?inPage");
  await chat.send();
  await chat.button("Confirm").click();
  await chat.done();
  await page.keyboard.type("No, wait");
  await expect(chat.box).toHaveValue("No, wait");
});

test("an action cannot take the focus from the chat, but the user can", async ({
  page,
  chat,
  model,
}) => {
  await model.will([call("search")]);
  await chat.open("/customers.html?inPage");
  await chat.send();
  await expect(page).toHaveTitle("Searching");
  await expect(chat.box).toBeFocused();
  await nameField(page).click();
  await expect(nameField(page)).toBeFocused();
  await chat.box.click();
  for (let stop = 0; stop < 12 && (await page.locator(".pilot :focus").count()) > 0; stop++)
    await page.keyboard.press("Shift+Tab");
  await expect(chat.button("Save")).toBeFocused();
});

for (const ending of ["a pause", "Stop"]) {
  test(`a form does not open while the user types, until ${ending}`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([WAIT, call("open_form")]);
    await chat.open("/customers.html");
    await chat.send();
    await stopClock(page);
    await page.keyboard.type("And ");
    await model.release();
    while (!(await page.getByText("Open form").isVisible())) {
      await page.keyboard.type("-");
      await page.clock.runFor(50);
    }
    for (const key of "email her") {
      await page.clock.runFor(400);
      await page.keyboard.press(key);
    }
    await expect(dialog(page)).toBeHidden();
    await expect(draft(page)).toHaveValue(/^And -*email her$/);
    if (ending === "Stop") await chat.button("Stop").click();
    await page.clock.runFor(2000);
    await page.clock.resume();
    await chat.pause();
    await expect(dialog(page)).toBeVisible({ visible: ending === "a pause" });
  });
}

for (const query of ["", "nonModal"]) {
  test(`a sentence stays in the chat when an action opens a dialog ${query}`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([WAIT, call("new_customer")]);
    await chat.open(`/customers.html?${query}`);
    await chat.send();
    await stopClock(page);
    await page.keyboard.type("And");
    await model.release();
    while (!(await dialog(page).isVisible())) await page.clock.runFor(5);
    await expect(nameField(page)).toBeFocused();
    for (const key of [..." email herr", "Backspace", "Enter"]) {
      await page.keyboard.press(key);
      await page.clock.runFor(400);
    }
    await expect(draft(page)).toHaveValue("And email her");

    await page.clock.runFor(2000);
    await page.clock.resume();
    await page.keyboard.type("Ann");
    await expect(nameField(page)).toHaveValue("Ann");
    await savedNothing(page);
  });
}
