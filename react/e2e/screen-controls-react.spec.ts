// The screen works React's controlled inputs, and the controls that Radix and MUI draw.
import { expect, type Page } from "@playwright/test";
import { type Chat, fill, press, test } from "./fixtures.js";
import { confirm, told } from "./screen-controls.js";

const values = (page: Page) => page.evaluate<Record<string, unknown>>("values");

async function undo(chat: Chat) {
  await chat.button("Undo").last().click();
  await expect(chat.button("Undone")).toBeVisible();
}

test("a fill tells what controlled inputs made of it", async ({ page, chat, model }) => {
  await model.will([
    fill({ Phone: "555123", Seats: 9, Price: 5, Country: "Norway", City: "Oslo", Insured: true }),
  ]);
  await chat.open("/controls.html?kit=react");
  const before = await values(page);
  await chat.send();
  await chat.done();
  expect(await told(model)).toEqual([
    '! Phone holds "555-123". Seats holds "2". Price holds "5.00". Country holds "Norway". ' +
      'City holds "Oslo". Insured holds false. ' +
      "Seats: The page did not take the change. Insured: The page did not take the change.",
  ]);
  const changed = { phone: "555-123", price: "5.00", country: "Norway", city: "Oslo" };
  expect(await values(page)).toEqual({ ...before, ...changed });
  await expect(chat.log).toContainText(/Partly done.*555-123.*Seats: The page did not take/s);
  await undo(chat);
  expect(await values(page)).toEqual(before);
});

test("Radix's fields are read and filled", async ({ page, chat, model }) => {
  await model.will(
    [fill({ Country: "Finland" })],
    [fill({ Country: "sweden", Insured: true, Alerts: true, Window: true })],
  );
  await chat.open("/controls.html?kit=radix");
  const before = await values(page);
  await chat.send();
  await chat.done();
  expect(await told(model)).toEqual([
    "! Country: Expected one of: Sweden, Norway, Denmark.",
    'Country holds "Sweden". Insured holds true. Alerts holds true. Seat holds "Window".',
  ]);
  expect(
    (await model.screen())
      .replace(/\[\d+\] /g, "")
      .split("\n")
      .slice(2),
  ).toEqual([
    'tab "Trip" (selected) tab "More"',
    'combobox "Country": "Sweden"',
    'checkbox "Insured": on',
    'switch "Alerts": on',
    'Seat radio "Aisle": off',
    'radio "Window": on',
    'button "Save"',
  ]);
  const changed = { country: "Sweden", isInsured: true, hasAlerts: true, seat: "Window" };
  expect(await values(page)).toEqual({ ...before, ...changed });
  await expect(chat.box).toBeFocused();
});

/** A menu takes Tab for itself, and its item has nothing to do with the buttons around it. */
async function archiveByKeys(page: Page, chat: Chat) {
  await chat.answerable();
  await expect(chat.confirmation).toContainText(/Press Archive.*Menuitem.?ArchiveSay why not/);
  await page.keyboard.press("Tab");
  await expect(chat.button("Fold the question")).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(chat.button("Confirm")).toBeFocused();
  await page.keyboard.press("Enter");
}

test("an answer does not close Radix's menu, popover or dialog", async ({ page, chat, model }) => {
  await model.will(
    ...["More", "Actions", "Archive", "Share", "Publish", "Move"].map((name) => [press(name)]),
    [fill({ Home: "Denmark" })],
    [press("Apply")],
  );
  await chat.open("/controls.html?kit=radix");
  await chat.send();
  await archiveByKeys(page, chat);
  await confirm(chat, "Press Publish");
  await expect(chat.confirmation).toContainText(/Apply.*Home.*Denmark/s);
  expect(await model.screen()).toContain('\ntab "Trip" tab "More" (selected)\n');
  await confirm(chat, "Press Apply");
  await chat.done();
  expect(await values(page)).toMatchObject({
    home: "Denmark",
    did: ["archive", "publish", "move"],
  });
});

test("MUI's fields are read, filled and undone", async ({ page, chat, model }) => {
  await model.will([
    fill({ Country: "Norway", City: "Paris", Insured: true, Alerts: true, Nights: 7 }),
    fill({ Visited: ["Norway", "Peru"], Tags: ["Rail", "Family"] }),
  ]);
  await chat.open("/controls.html?kit=mui");
  await chat.send();
  await chat.done();
  expect(await told(model)).toEqual([
    'Country holds "Norway". City holds "Paris". Insured holds true. Alerts holds true. Nights holds "7".',
    '! Visited holds "Norway, Denmark". Tags holds ["Rail","Family"]. Visited: Expected one of: Sweden, Norway, Denmark.',
  ]);
  expect(await values(page)).toEqual({
    country: "Norway",
    visited: ["Denmark", "Norway"],
    city: "Paris",
    tags: ["Rail", "Family"],
    isInsured: true,
    hasAlerts: true,
    nights: 7,
    did: [],
  });
  expect(await model.screen()).not.toContain('button ""');
  await expect(chat.log).not.toContainText("Left as it was");
  await expect(chat.box).toBeFocused();
  await undo(chat);
  expect(await values(page)).toMatchObject({ visited: ["Denmark"], tags: ["Rail", "Work"] });
});

test("MUI's menu and dialog work while they shut out the chat", async ({ page, chat, model }) => {
  await model.will(
    ...["More", "Actions", "Archive", "Move"].map((name) => [press(name)]),
    [fill({ City: "Parma" })],
    [press("New address")],
  );
  await chat.open("/controls.html?kit=mui");
  await chat.send();
  await archiveByKeys(page, chat);
  await chat.done();
  expect((await told(model)).slice(-2)).toEqual([
    '! City: Expected one of: "Paris, Texas", Paris.',
    'Pressed Escape in "New address". The screen shows the result.',
  ]);
  expect(await values(page)).toMatchObject({ city: null, did: ["archive"] });
  await expect(page.getByRole("heading", { name: "New address" })).toBeHidden();
});
