// The model and the card claim only what could be seen of a form.
import { expect, type Page } from "@playwright/test";
import { violations } from "./axe.js";
import { type Chat, call, test } from "./fixtures.js";

const at = (form: string) => `/forms.html?surface=view&form=${form}`;
const fill = (values: object) => call("set_form_fields", { values });
const cards = (page: Page) => page.locator(".pilot-tool");
const parsed = (results: string[]) => results.map((result) => JSON.parse(result));
const TAKEN = "That name is taken.";

async function submit(chat: Chat, times = 1) {
  await chat.send();
  await chat.button("Confirm").click();
  await chat.done(times);
}

test.describe("a submit", () => {
  /** The API is slower than the wait for a page that shows no sign of work. */
  const answer = (page: Page, status: number, body = TAKEN) =>
    page.route("/members", async (route) => {
      await new Promise((resolve) => setTimeout(resolve, 1500));
      await route.fulfill({ status, body });
    });

  test.beforeEach(({ model, chat: _ }) =>
    model.will([call("submit_form")], ["All done."], [call("submit_form")]),
  );

  for (const how of [
    "saves=mutate",
    "saves=mutate&errors=toast&client=xhr",
    "saves=mutate&client=early",
    "saves=caught",
  ]) {
    test(`that gets a 409 is only submitted, with the page's words: ${how}`, async ({
      page,
      chat,
      model,
    }) => {
      await answer(page, 409);
      await chat.open(at(`member&${how}`));
      await submit(chat);
      await submit(chat, 2);
      const result = { submitted: true, message: expect.any(String), pageShows: [TAKEN] };
      expect(parsed(await model.results())).toEqual([result, result]);
      await page.reload();
      const card = /^Submit formSubmitted.*The page then showed:That name is taken\.$/;
      await expect(cards(page)).toHaveText([card, card]);
    });
  }

  test("that the page answers with a new key or password tells neither", async ({
    page,
    chat,
    model,
  }) => {
    await answer(page, 409, "Keep your key sk_live_4eC39HqLyjWDarjtT1zd. Your password: blue-fox");
    await chat.open(at("member&saves=mutate"));
    await submit(chat);
    expect(parsed(await model.results())[0].pageShows).toEqual([
      "Keep your key (hidden). Your password: (hidden)",
    ]);
  });

  test("that the page says nothing of has its request's status", async ({ page, chat, model }) => {
    await answer(page, 409);
    await chat.open(at("member&saves=mutate&errors=none"));
    const original = await page.evaluateHandle(() => window.fetch);
    await submit(chat);
    expect((await model.results())[0]).toMatch(/^{"submitted":true,.*status 409/);
    await expect(cards(page)).toContainText(
      "status 409.The page did not say whether it was accepted.",
    );
    expect(await original.evaluate((it) => it === window.fetch)).toBe(true);
    expect(await violations(page, ".pilot")).toEqual([]);
  });

  test("fails if the app sets an error later, which may quote a secret", async ({
    page,
    chat,
    model,
  }) => {
    await answer(page, 409, "hunter2 is no key of Ada's.");
    await chat.open(at("member&saves=mutate&errors=field"));
    await page.getByLabel("Door key").fill("hunter2");
    await submit(chat);
    expect(parsed(await model.results())).toEqual([
      { success: false, message: "name: •••••• is no key of Ada's." },
    ]);
    await expect(cards(page)).toHaveText(/Failed.*Full name: •••••• is no key of Ada's\.$/);
  });

  for (const saves of ["mutateAsync", "dropped"]) {
    // The fixture fails a test in which a rejection goes unhandled.
    test(`whose handler rejects gives the reason: ${saves}`, async ({ page, chat, model }) => {
      await answer(page, 409);
      await chat.open(at(`member&saves=${saves}&errors=none`));
      await page.evaluate(() =>
        addEventListener("unhandledrejection", () => (document.title = "!")),
      );
      await submit(chat);
      expect(parsed(await model.results())).toEqual([{ success: false, message: TAKEN }]);
      if (saves === "mutateAsync") await expect(page).toHaveTitle("Forms");
      await page.reload();
      await expect(cards(page)).toHaveText(/^Submit formFailed.*That name is taken\.$/);
    });
  }

  test("whose handler waits succeeds, and the model reads no more than the message", async ({
    page,
    chat,
    model,
  }) => {
    await answer(page, 201);
    await chat.open(at("member&saves=mutateAsync"));
    await submit(chat);
    expect(parsed(await model.results())).toEqual([{ success: true, pageShows: ["Saved."] }]);
    await expect(cards(page)).toHaveText(/^Submit formDone/);
  });

  test("whose handler waits, sends nothing and shows a message is only submitted", async ({
    page,
    chat,
    model,
  }) => {
    await chat.open(at("member&saves=guarded&errors=toast"));
    await submit(chat);
    expect(parsed(await model.results())).toEqual([
      { submitted: true, message: expect.any(String), pageShows: ["The account is closed."] },
    ]);
    await expect(cards(page)).toHaveText(/^Submit formSubmitted/);
  });

  test("whose handler waits, sends nothing and shows nothing succeeds", async ({ chat, model }) => {
    await chat.open(at("member&saves=guarded&errors=none"));
    await submit(chat);
    expect(parsed(await model.results())).toEqual([{ success: true }]);
  });

  test("has its result before its handler loads another page", async ({ page, chat }) => {
    await answer(page, 201);
    await chat.open(at("member&saves=leaves"));
    await chat.send();
    await chat.button("Confirm").click();
    await page.waitForURL(/&left/);
    await expect(cards(page)).toHaveText(/^Submit formDone/);
  });
});

test.describe("a form that is not showing", () => {
  for (const place of ["dialog", "view", "hidden"]) {
    test(`refuses without a question, before and after it was open: ${place}`, async ({
      page,
      chat,
      model,
    }) => {
      const attempt = [fill({ name: "Bo" }), call("submit_form")];
      await model.will(attempt, ["All done."], attempt);
      await chat.open(at(`profile&in=${place}`));
      for (const times of [1, 2]) {
        await chat.send();
        await chat.done(times);
        await chat.button("Change").click();
        await expect(page.getByLabel("Full name")).toHaveValue("Ada");
        await chat.button("Close").click();
      }
      expect(await model.results()).toEqual(
        Array(4).fill(expect.stringMatching(/false.*not showing/)),
      );
      await expect(cards(page)).toHaveText(Array(4).fill(/FailedThe form is not open\.$/));
    });
  }

  for (const options of ["in=dialog&open&isOpen", "in=view&open"]) {
    test(`offers only to be opened: ${options}`, async ({ page, chat, model }) => {
      await model.will([call("open_form")], [fill({ name: "Bo" })], [call("submit_form")]);
      await chat.open(at(`profile&${options}`));
      await chat.send();
      await expect(page.getByLabel("Full name")).toHaveValue("Bo");
      await chat.button("Confirm").click();
      await expect(page.locator("output")).toHaveText('{"name":"Bo"}');
      const [closed, opened] = (await model.report()).prompts.map(({ tools }) =>
        tools.filter((name) => name.includes("form")).sort(),
      );
      expect(closed).toEqual(["open_form"]);
      expect(opened).toEqual(["reset_form", "set_form_field", "set_form_fields", "submit_form"]);
    });
  }
});

test.describe("a select that keeps its own state", () => {
  const MUI = "/mui.html?surface=view";

  for (const { library, address, field, label } of [
    { library: "MUI", address: MUI, field: "home", label: "Home" },
    { library: "Radix", address: at("controlled&country=se"), field: "country", label: "Country" },
  ]) {
    test(`shows after a reset what is submitted: ${library}`, async ({ page, chat, model }) => {
      const select = page.getByRole("combobox", { name: label });
      await model.will([fill({ [field]: "Denmark" })], [call("reset_form")], [call("submit_form")]);
      await chat.open(address);
      await chat.send();
      await expect(select).toHaveText("Denmark");
      await chat.button("Confirm").click();
      await expect(chat.confirmation).toHaveAccessibleName("Submit form");
      await expect(select).toHaveText("Sweden");
      await chat.button("Confirm").click();
      await chat.done();
      await expect(page.locator("output")).toContainText(`"${field}":"se"`);
    });
  }

  test("shows its placeholder again after a reset", async ({ page, chat, model }) => {
    await model.will([fill({ country: "Denmark" })], [call("reset_form")]);
    await chat.open(at("controlled"));
    await submit(chat);
    await expect(page.getByRole("combobox", { name: "Country" })).toHaveText("Choose");
    expect((await model.results()).at(-1)).toBe('{"ok":true}');
  });

  test("and cannot be emptied keeps its option, and the card says so", async ({
    page,
    chat,
    model,
  }) => {
    await model.will([fill({ next: "Denmark" })], [call("reset_form")]);
    await chat.open(`${MUI}&next`);
    await submit(chat);
    await expect(cards(page).last()).toContainText("Next trip: The page did not take the change.");
    await chat.button("Undo").first().click();
    await expect(chat.log).toContainText("was left as it is");
    await chat.button("Save").click();
    await expect(page.getByRole("combobox", { name: "Next trip" })).toHaveText("Denmark");
    await expect(page.locator("output")).toContainText('"next":"dk"');
  });

  test("is not submitted after the app's own reset until it is set again", async ({
    page,
    chat,
    model,
  }) => {
    const again = [fill({ home: "Sweden" }), call("submit_form")];
    await model.will(
      [fill({ home: "Denmark" })],
      ["All done."],
      [call("submit_form")],
      ["All done."],
      again,
    );
    await chat.open(`${MUI}&resets`);
    await chat.send();
    await chat.done();
    await chat.button("Start over").click();
    await submit(chat, 2);
    await expect(cards(page).last()).toContainText("Home: It shows another choice");
    await expect(page.locator("output")).toBeEmpty();
    await submit(chat, 3);
    await expect(page.getByRole("combobox", { name: "Home" })).toHaveText("Sweden");
    await expect(page.locator("output")).toContainText('"home":"se"');
  });
});

test.describe("what is half typed", () => {
  for (const { form, label, keys, values } of [
    { form: "native", label: "Born", keys: "0517", values: { born: "2030-01-02" } },
    { form: "native", label: "Arrival", keys: "07", values: { arrival: "19:30" } },
    { form: "native", label: "Seats", keys: "2e", values: { seats: 3 } },
    { form: "controlled", label: "End", keys: "05", values: { end: "2030-01-02" } },
  ]) {
    test(`in ${label} is overwritten only if the user agrees`, async ({ page, chat, model }) => {
      const input = page.getByLabel(label, { exact: true });
      await model.will([fill(values)]);
      await chat.open(at(form));
      await input.pressSequentially(keys);
      await chat.send();
      await expect(chat.confirmation).toContainText(`${label} Changed from … to`);
      await expect(input).toHaveValue("");
      await chat.button("Confirm").click();
      await chat.done();
      await expect(input).toHaveValue(String(Object.values(values)[0]));
    });
  }

  test("in a row is lost to a new row only if the user agrees", async ({ page, chat, model }) => {
    await model.will(
      [fill({ "guests.0.name": "Ann" })],
      [call("add_form_row", { list: "guests", row: { name: "Bo" } })],
    );
    await chat.open(at("rows"));
    await chat.button("Add").click();
    await page.getByLabel("Born 1").pressSequentially("0517");
    await chat.send();
    await expect(chat.confirmation).toHaveAccessibleName("Add form row");
    await expect(page.getByLabel("Guest 1")).toHaveValue("Ann");
  });
});

for (const chats of ["", "&chats"]) {
  test(`a fill's card says what was written, and what was not${chats}`, async ({
    page,
    chat,
    model,
  }) => {
    await model.will([
      fill({ name: "Ada", country: "Norway", reference: "R-2", seats: 12, colour: "red" }),
    ]);
    await chat.open(at(`native${chats}&user=traveller-${crypto.randomUUID()}`));
    await chat.send();
    await chat.done();
    const card = [
      "Set form fieldsPartly done",
      "Full name Changed from (empty) to AdaCountry Changed from (empty) to Norway",
      "Left as it was:Reference: It is read-only or disabled.",
      "Seats: It does not take this value. Expected a value that is at least 1, at most 9.",
      "Colour: The form has no such field.",
    ].join("");
    await expect(cards(page)).toHaveText(`${card}Undo`);
    expect(await violations(page, ".pilot")).toEqual([]);
    await page.reload();
    await expect(cards(page)).toHaveText(card);
  });
}
