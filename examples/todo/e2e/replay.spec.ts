// `npm run record` runs the tests marked @recorded against a real model, so it keeps only right calls.
import { expect, type Locator } from "@playwright/test";
import prompts from "../src/suggestions.json" with { type: "json" };
import { type Demo, NOTE, test } from "./fixtures.js";

const root = (demo: Demo) => demo.page.locator("html");
const pick = (demo: Demo, name: string) => () => demo.chat.getByRole("button", { name }).click();
const confirm = (demo: Demo) => () => demo.answer("Confirm");
const decline = (demo: Demo) => () => demo.answer("Cancel");

async function expectTheModel(words: Promise<Locator>) {
  await expect(await words).toHaveText(/\w/);
  expect(await (await words).textContent()).not.toContain(NOTE);
}

async function expectTheDemo(words: Promise<Locator>) {
  await expect(await words).toContainText(`${NOTE} the recording has no reply to this outcome.`);
}

/** Each suggestion, with what it must do to the page as it is by then. */
const STORIES: Record<keyof typeof prompts, (demo: Demo) => Promise<void>> = {
  async add_todo(demo) {
    const milk = demo.todos.filter({ hasText: "Buy milk" });
    const before = await milk.count();
    await expectTheModel(demo.ask(prompts.add_todo));
    await expect(milk).toHaveCount(before + 1);
  },
  async complete_todo(demo) {
    await expectTheModel(demo.ask(prompts.complete_todo));
    await expect(demo.todos.getByRole("checkbox", { name: "Water the plants" })).toBeChecked();
  },
  async delete_todo(demo) {
    const passport = demo.todos.filter({ hasText: "Renew passport" });
    const expectWords = (await passport.count()) ? expectTheModel : expectTheDemo;
    await expectWords(demo.ask(prompts.delete_todo, confirm(demo)));
    await expect(passport).toHaveCount(0);
  },
  async share_list(demo) {
    await expectTheModel(demo.ask(prompts.share_list, confirm(demo)));
    await expect(demo.card("Shared with")).toContainText("sam@example.com");
  },
  async update_theme(demo) {
    await expectTheModel(demo.ask(prompts.update_theme, confirm(demo)));
    await expect(root(demo)).toHaveCSS("color-scheme", "dark");
  },
  async pick_accent(demo) {
    for (const accent of ["teal", "amber", "indigo", "rose"]) {
      await expectTheModel(demo.ask(prompts.pick_accent, pick(demo, accent)));
      await expect(root(demo)).toHaveAttribute("data-accent", accent);
    }
  },
  async set_contact_fields(demo) {
    await expectTheModel(demo.ask(prompts.set_contact_fields));
    await expect(demo.card("Contact").getByLabel("Name")).toHaveValue("Ada");
    await expect(demo.card("Contact").getByLabel("Email")).toHaveValue("ada@example.com");
  },
  async submit_contact(demo) {
    const isFilled = Boolean(await demo.card("Contact").getByLabel("Name").inputValue());
    const expectWords = isFilled ? expectTheModel : expectTheDemo;
    await expectWords(demo.ask(prompts.submit_contact, confirm(demo)));
    await expect(demo.card("Contact")).toContainText(isFilled ? "Sent." : "Required");
  },
};

// First, while the server's list is shared with nobody.
test("what the user turns down does not happen, and no model says that it did", async ({
  demo,
}) => {
  await expectTheDemo(demo.ask(prompts.share_list, decline(demo)));
  await expectTheDemo(demo.ask(prompts.delete_todo, decline(demo)));
  await expectTheDemo(demo.ask(prompts.update_theme, decline(demo)));
  await expectTheDemo(demo.ask(prompts.submit_contact, decline(demo)));
  await expectTheDemo(demo.ask(prompts.pick_accent, pick(demo, "Cancel")));

  await expect(demo.card("Server log")).toContainText("share_list declined");
  await expect(demo.card("Shared with").getByRole("listitem")).toHaveText(["You"]);
  await expect(demo.todos).toHaveCount(4);
  await expect(root(demo)).toHaveAttribute("data-theme", "system");
  await expect(root(demo)).toHaveAttribute("data-accent", "indigo");
});

test("every suggestion does what it says", { tag: "@recorded" }, async ({ demo }) => {
  await expect(demo.page.getByText("This is a replay of")).toContainText(/of \S+\/\S+\./);
  for (const story of Object.values(STORIES)) await story(demo);
  await expect(demo.card("Server log")).toContainText("share_list done (server");
});

test("the suggestions work backwards, and then a second time", async ({ demo }) => {
  for (const story of Object.values(STORIES).reverse()) await story(demo);
  for (const story of Object.values(STORIES)) await story(demo);
});

test("a todo that the user removed is not reported as done", async ({ demo }) => {
  await demo.button("Remove Water the plants").click();
  await expectTheDemo(demo.ask(prompts.complete_todo));
  await expect(demo.chat).toContainText("That todo is not on the list.");
});

test("other text is told how to go live, and the suggestions still work", async ({ demo }) => {
  await demo.button(prompts.pick_accent).click();
  await expect(demo.chat.getByRole("button", { name: "teal" })).toBeVisible();
  await demo.type("Add a todo: Buy bread");
  await expect(demo.chat).toContainText(`${NOTE} this replay knows only the suggestions.`);
  await expect(demo.chat).toContainText("GROQ_API_KEY");
  await expect(demo.chat).toContainText("scripts/demo --model ollama/");
  await expect(demo.todos).toHaveCount(4);
  await expect(demo.button("Send")).toBeVisible();
  await STORIES.add_todo(demo);
});
