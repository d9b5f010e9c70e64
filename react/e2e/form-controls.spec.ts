// What the model writes is what the controls show, and what is submitted.
import { expect, type Page } from "@playwright/test";
import { call, test, WAIT } from "./fixtures.js";

const fill = (values: object) => call("set_form_fields", { values });
const at = (form: string) => `/forms.html?surface=view&form=${form}`;
const LOCKED = "This field is read-only or disabled.";

async function saved(page: Page) {
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.locator("output")).not.toBeEmpty();
  return JSON.parse(await page.locator("output").innerText());
}

const parsed = (results: string[]) => results.map((result) => JSON.parse(result));

test.use({ timezoneId: "America/Chicago" });

test.describe("native controls", () => {
  test("take the model's own words, and the submit's question shows what they hold", async ({
    page,
    chat,
    model,
  }) => {
    await chat.open(`${at("native")}&showValues`);
    await page.getByLabel("Door key").fill("hunter2");
    const values = {
      name: "Ada",
      seats: "2",
      tip: 1.5,
      born: "1990-05-17T00:00:00Z",
      arrival: "7:30 pm",
      meeting: "2030-01-02 9:00",
      country: "Norway",
      languages: ["english", "Bokmal"],
      speed: "express delivery",
      extras: "Parking",
      terms: "yes",
      notes: "One\nTwo",
    };
    await model.will([fill(values)], [call("submit_form")]);
    await chat.send();

    for (const text of [
      /Full name\s*Ada/,
      /Country\s*Norway/,
      /Delivery\s*Express \(1 day\)/,
      /Born\s*1990-05-17/,
      /Door key\s*•+/,
    ]) {
      await expect(chat.confirmation).toContainText(text);
    }
    await expect(chat.confirmation).not.toContainText(/hunter2|csrf/);
    await expect(page.getByLabel("Country")).toHaveValue("no");
    await expect(page.getByLabel("Born")).toHaveValue("1990-05-17");
    await expect(page.getByLabel("Tip")).toHaveValue("1.5");
    await expect(page.getByLabel("Languages")).toHaveValues(["en", "nb"]);
    for (const name of ["Express", "Parking", "I agree"])
      await expect(page.getByLabel(name)).toBeChecked();
    await chat.button("Confirm").click();
    await chat.done();

    expect(JSON.parse(await page.locator("output").innerText())).toMatchObject({
      name: "Ada",
      seats: 2,
      tip: 150,
      born: "1990-05-17T00:00:00.000Z",
      arrival: "19:30",
      meeting: "2030-01-02T09:00",
      country: "no",
      languages: ["en", "nb"],
      speed: "exp",
      extras: ["p"],
      terms: true,
      notes: "One\nTwo",
      key: "hunter2",
    });
    const told = JSON.stringify((await model.report()).prompts);
    expect(told).toContain('\\"key\\":\\"(hidden)\\"');
    expect(told).not.toMatch(/hunter2|csrf/);
  });

  test("refuse what they cannot hold, and say what they can", async ({ page, chat, model }) => {
    await chat.open(at("native"));
    const before = await saved(page);
    const refusals: Record<string, [unknown, string | RegExp]> = {
      name: ["A name of more than twenty letters", "Expected at most 20 characters."],
      seats: [12, "Expected a value that is at least 1, at most 9."],
      born: ["2030-02-30", "Expected a real date or time, as YYYY-MM-DD."],
      arrival: ["25:00", "Expected a real date or time, as HH:MM."],
      country: ["Finland", "Expected one of: se (Sweden), no (Norway), dk (Denmark)."],
      speed: ["drone", "Expected one of: std (Standard (5 days)), exp (Express (1 day))."],
      extras: [["b", "spa"], "Expected one of: b (Breakfast), p (Parking)."],
      notes: [["One"], "Expected text."],
      ticket: ["ticket.pdf", "Only the user can choose a file."],
      reference: ["R-2", LOCKED],
      account: ["A-2", LOCKED],
      colour: ["red", /^The form has no such field to fill in. Use: token, extras, name, seats, /],
    };
    const entries = Object.entries(refusals);
    await model.will([fill(Object.fromEntries(entries.map(([path, [value]]) => [path, value])))]);
    await chat.send();
    await chat.done();

    const errors = entries.map(([path, [, said]]) => [
      path,
      typeof said === "string" ? said : expect.stringMatching(said),
    ]);
    expect(parsed(await model.results())).toEqual([
      {
        ok: false,
        written: [],
        skipped: Object.keys(refusals),
        errors: Object.fromEntries(errors),
      },
    ]);
    expect(await saved(page)).toEqual(before);
  });

  test("keep what the user typed until they agree, and Undo brings it back", async ({
    page,
    chat,
    model,
  }) => {
    // The user types before the form's code has arrived.
    let arrive = () => {};
    const typed = new Promise<void>((resolve) => {
      arrive = resolve;
    });
    const held: string[] = [];
    await page.route("**/assets/*.js", async (route) => {
      const response = await route.fetch();
      if ((await response.text()).includes("Available fields")) {
        held.push(route.request().url());
        await typed;
      }
      await route.fulfill({ response });
    });
    await chat.open(at("native"));
    const name = page.getByLabel("Full name");
    await name.pressSequentially("Grace");
    await model.will([fill({ name: "Ada", country: "no" })]);
    await chat.send();
    await expect.poll(() => held).toHaveLength(1);
    arrive();

    await expect(chat.confirmation).toContainText("Full name Changed from Grace to Ada");
    await expect(name).toHaveValue("Grace");
    await chat.button("Confirm").click();
    await chat.done();
    await expect(name).toHaveValue("Ada");
    await chat.button("Undo").click();
    await expect(name).toHaveValue("Grace");
    await expect(page.getByLabel("Country")).toHaveValue("");
  });
});

for (const timezoneId of ["America/Chicago", "Asia/Tokyo"]) {
  test.describe(`in ${timezoneId}`, () => {
    test.use({ timezoneId });

    test("a Date is the day that was asked for, and Radix shows its option", async ({
      page,
      chat,
      model,
    }) => {
      await chat.open(at("controlled"));
      await model.will(
        [fill({ country: "Finland", start: "soon", size: "XL" })],
        [fill({ country: "Norway", start: "2030-01-02", end: "2030-01-09", size: "large" })],
      );
      await chat.send();
      await chat.done();

      expect(parsed(await model.results())).toMatchObject([
        {
          errors: {
            country: "Expected one of: se (Sweden), no (Norway), dk (Denmark).",
            start: "Expected a real date or time, as YYYY-MM-DD or YYYY-MM-DDTHH:MM.",
            size: "Expected one of: s (Small), l (Large).",
          },
        },
        { ok: true },
      ]);
      await expect(page.getByRole("combobox")).toHaveText("Norway");
      await expect(page.getByText("Starts Wed Jan 02 2030")).toBeVisible();
      await expect(page.getByLabel("End", { exact: true })).toHaveValue("2030-01-09");
      expect(await saved(page)).toMatchObject({
        country: "no",
        end: "2030-01-09T00:00:00.000Z",
        size: "l",
      });

      await chat.button("Undo").click();
      await expect(page.getByRole("combobox")).toHaveText("Choose");
      await expect(page.getByLabel("End", { exact: true })).toHaveValue("");
      await expect(page.getByText("Size s")).toBeVisible();
    });
  });
}

test("MUI's selects take an option by its label, and refuse any other", async ({
  page,
  chat,
  model,
}) => {
  await chat.open("/mui.html?surface=view");
  await model.will(
    [fill({ country: "Finland" })],
    [
      fill({
        country: "Norway",
        visited: ["Sweden", "Denmark"],
        nights: "a week",
        home: "Denmark",
      }),
    ],
  );
  await chat.send();
  await chat.done();

  expect(parsed(await model.results())).toMatchObject([
    { errors: { country: "Expected one of: se (Sweden), no (Norway), dk (Denmark)." } },
    { ok: true },
  ]);
  await expect(page.getByRole("combobox")).toHaveText([
    "Norway",
    "Sweden, Denmark",
    "A week",
    "Denmark",
  ]);
  await expect(chat.log).toContainText(/Destination.*Norway/);
  expect(await saved(page)).toEqual({
    country: "no",
    visited: ["se", "dk"],
    nights: 7,
    home: "dk",
  });
});

test.describe("rows", () => {
  const add = (row: object) => call("add_form_row", { list: "guests", row });
  const remove = (index: number) => call("remove_form_row", { list: "guests", index });

  test("of the wrong shape are refused, even while the list is empty", async ({
    page,
    chat,
    model,
  }) => {
    await chat.open(at("rows"));
    await model.will([
      fill({ guests: ["Ann", "Bo"] }),
      add({ nom: "Ann" }),
      add({ name: "Ann", born: "May" }),
    ]);
    await chat.send();
    await chat.done();

    expect(parsed(await model.results())).toMatchObject([
      { ok: false, errors: { "guests.0": "Expected an object with: name, fee, born." } },
      { ok: false, message: expect.stringMatching(/^guests.0.nom: .* Use: name, fee, born.$/) },
      { ok: false, message: "guests.0.born: Expected a real date or time, as YYYY-MM-DD." },
    ]);
    expect(await saved(page)).toEqual({ guests: [] });
  });

  test("come and go while the user types in another", async ({ page, chat, model }) => {
    await chat.open(at("rows"));
    await model.will(
      [add({ name: "Ann" })],
      [WAIT, add({ name: "Cy", fee: 3, born: "2001-02-03" })],
      [WAIT, remove(0)],
    );
    await chat.send();
    await expect(page.getByLabel("Guest 1")).toHaveValue("Ann");
    await chat.button("Add").click();
    await page.getByLabel("Fee 2").fill("12.5");
    await page.getByLabel("Born 2").fill("1990-05-17");
    await page
      .getByLabel("Photo 2")
      .setInputFiles({ name: "bo.png", mimeType: "image/png", buffer: Buffer.from("x") });
    await page.getByLabel("Guest 2").pressSequentially("Bo Berg");
    for (const _ of "Berg") await page.keyboard.press("ArrowLeft");

    await model.release();
    await page.keyboard.type("Anders Erik ", { delay: 30 });
    await expect(page.getByLabel("Guest 3")).toHaveValue("Cy");
    await model.release();
    await chat.done();
    await page.keyboard.type("af ");

    await expect(page.getByLabel("Guest 1")).toHaveValue("Bo Anders Erik af Berg");
    await expect(page.getByLabel("Fee 1")).toHaveValue("12.5");
    await expect(page.getByLabel("Born 1")).toHaveValue("1990-05-17");
    await expect(page.getByLabel("Photo 1")).toHaveValue(/bo.png$/);
    await expect(page.getByLabel("Born 2")).toHaveValue("2001-02-03");
    expect(await saved(page)).toMatchObject({
      guests: [
        {
          name: "Bo Anders Erik af Berg",
          fee: 1250,
          born: "1990-05-17T00:00:00.000Z",
          photo: ["bo.png"],
        },
        { name: "Cy", fee: 300, born: "2001-02-03T00:00:00.000Z" },
      ],
    });
  });

  test("that the user typed are dropped only if they agree", async ({ page, chat, model }) => {
    await chat.open(at("rows"));
    await chat.button("Add").click();
    await page.getByLabel("Guest 1").fill("Ann");
    await model.will([fill({ guests: [{ name: "" }, { name: "Bo" }] })], [remove(0)]);
    await chat.send();
    await expect(chat.confirmation).toContainText("Bo");
    await chat.button("Cancel").click();
    await expect(chat.confirmation).toContainText("Remove a row");
    await expect(page.getByLabel("Guest 1")).toHaveValue("Ann");
    await chat.button("Confirm").click();
    await chat.done();
    await expect(page.getByLabel("Guest 1")).toHaveCount(0);
    await chat.button("Undo").click();
    await expect(page.getByLabel("Guest 1")).toHaveValue("Ann");
  });
});

test("a submit's question is still there after a reload, once the form's code has loaded", async ({
  page,
  chat,
  model,
}) => {
  await chat.open(at("native"));
  await model.will([call("submit_form")]);
  await chat.send();
  await expect(chat.confirmation).toContainText(/Reference\s*R-1/);
  await page.reload();
  await expect(chat.confirmation).toContainText(/Reference\s*R-1/);
  await chat.button("Confirm").click();
  await chat.done();
  await expect(page.locator("output")).toContainText("R-1");
});
