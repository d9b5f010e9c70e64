import { expect } from "@playwright/test";
import prompts from "../src/suggestions.json" with { type: "json" };
import { test } from "./fixtures.js";

const DECLINED = "You cancelled that, so I stopped there.";
const NOT_DONE = /^That did not go as planned/;

test("each suggestion does what it says, and its effect outlives the page and the server", async ({
  demo,
  page,
  site,
}) => {
  async function ask(prompt: string, result: RegExp, answer?: () => Promise<unknown>) {
    expect(await demo.ask(prompt, answer)).toMatch(result);
  }
  const confirm = demo.answer("Confirm");
  expect(site.server.printed()).toMatch(/no Ollama answers at .*Scripted replay/s);
  await expect(page.getByText("Scripted replay")).toBeVisible();

  await ask(prompts.fill, /filled in/);
  await ask(prompts.accent, /teal/, demo.answer("teal"));
  await ask(prompts.dark, /now dark/, confirm);
  await ask(prompts.deletePassport, /was deleted/, confirm);
  await ask(prompts.completePlants, /as done/);
  await ask(prompts.addMilk, /added/);

  await ask(prompts.ideas, /three ideas/);
  const ideas = demo.chat.getByRole("list", { name: "Ideas" }).getByRole("listitem");
  await expect(ideas).toHaveCount(3);
  const idea = await ideas.first().locator("span").innerText();
  await ideas.first().getByRole("button", { name: "Add" }).dblclick();

  // The approval is still open after a reload, and the user's edit is what runs.
  await demo.button(prompts.share).click();
  const canEdit = demo.chat.getByRole("checkbox", { name: "Can edit" });
  await expect(canEdit).toBeVisible();
  await page.reload();
  const words = await demo.turn(() => canEdit.click(), confirm);
  expect(words).toMatch(/only view/);

  async function expectAllEffects() {
    await expect(demo.todos.locator("span")).toHaveText([
      "Book the dentist",
      "Water the plants",
      "Plan the weekend",
      "Buy milk",
      idea,
    ]);
    await expect(demo.todos.getByRole("checkbox", { name: "Water the plants" })).toBeChecked();
    await expect(demo.members).toHaveText(["You", /^sam@example.com can view/]);
    await expect(demo.root).toHaveCSS("color-scheme", "dark");
    await expect(demo.root).toHaveAttribute("data-accent", "teal");
    await expect(demo.field("Email")).toHaveValue("ada@example.com");
    await expect(ideas.getByRole("button")).toHaveText(["On your list", "Add", "Add"]);
    await expect(demo.chat).toContainText(words);
    await expect(demo.chats).toHaveText([/^Fill in/]);
  }
  await expectAllEffects();

  // Ctrl+C stops it although a page reads the log. `--replay` wins over a key.
  expect(await site.restart(["--replay"], { ANTHROPIC_API_KEY: "made-up" })).toBe(0);
  expect(site.server.printed()).toContain("Scripted replay");
  await page.reload();
  await expectAllEffects();

  // What is on offer now follows from the above, and the others work a second time.
  await expect(demo.button(prompts.deletePassport)).toBeHidden();
  await expect(demo.button(prompts.completePlants)).toBeHidden();
  await ask(prompts.completeMilk, /as done/);
  await expect(demo.todos.getByRole("checkbox", { name: "Buy milk" })).toBeChecked();
  await ask(prompts.addMilk, /added/);
  await ask(prompts.deleteMilk, /was deleted/, confirm);
  await expect(demo.todos.filter({ hasText: "Buy milk" })).toHaveCount(1);
  await ask(prompts.light, /now light/, confirm);
  await expect(demo.root).toHaveCSS("color-scheme", "light");
  await ask(prompts.unshare, /no longer shared/, confirm);
  await expect(demo.members).toHaveText(["You"]);
  await ask(prompts.submit, /was submitted/, confirm);
  await expect(demo.card("Contact")).toContainText("Sent");
  await demo.pageButton(`Remove ${idea}`).click();
  await expect(ideas.getByRole("button")).toHaveText(["Add", "Add", "Add"]);
});

test("what the user declines or has changed is left alone, and the reply says so", async ({
  demo,
}) => {
  const [confirm, cancel] = [demo.answer("Confirm"), demo.answer("Cancel")];
  for (const prompt of [prompts.share, prompts.dark, prompts.accent]) {
    expect(await demo.ask(prompt, cancel)).toBe(DECLINED);
  }
  // A message in place of an answer is the reason for declining.
  const refused = await demo.ask(prompts.deletePassport, async () => {
    await expect(demo.chat.getByRole("button", { name: "Confirm" })).toBeVisible();
    await demo.type("I still need it");
  });
  expect(refused).toBe(DECLINED);
  await expect(demo.members).toHaveText(["You"]);
  await expect(demo.todos).toHaveCount(4);
  await expect(demo.root).toHaveAttribute("data-theme", "system");
  await expect(demo.root).toHaveAttribute("data-accent", "indigo");

  await demo.field("Name").fill("Bo");
  expect(await demo.ask(prompts.fill, cancel)).toBe(DECLINED);
  await expect(demo.field("Name")).toHaveValue("Bo");
  await expect(demo.button(prompts.submit)).toBeHidden();
  const empty = await demo.turn(() => demo.type(prompts.submit), confirm);
  expect(empty).toMatch(NOT_DONE);
  await demo.field("Email").fill("bo");
  await demo.field("Message").fill("Hello");
  expect(await demo.ask(prompts.submit, confirm)).toMatch(NOT_DONE);
  await expect(demo.card("Contact")).not.toContainText("Sent");
});

test("a deletion shows its todo, and never takes another with the same text", async ({
  demo,
  page,
}) => {
  await page.getByLabel("New todo").fill("Renew passport");
  await page.keyboard.press("Enter");
  const passports = demo.todos.filter({ hasText: "Renew passport" });
  const gone = await demo.ask(prompts.deletePassport, async () => {
    await expect(page.locator(".pilot-question")).toContainText("Renew passport");
    await demo.pageButton("Remove Renew passport").first().click();
    await demo.answer("Confirm")();
  });
  expect(gone).toMatch(NOT_DONE);
  await expect(demo.chat).toContainText("That todo is not on the list.");
  await expect(passports).toHaveCount(1);

  // A suggestion may be typed in any case and spacing.
  await demo.turn(() => demo.type("  delete   RENEW passport."), demo.answer("Confirm"));
  await expect(passports).toHaveCount(0);
  const missing = await demo.turn(() => demo.type(prompts.deletePassport));
  expect(missing).toBe('"Renew passport" is not on the list.');
});

test("a reply goes on through a reload, and other text is told how to go live", async ({
  demo,
  page,
}) => {
  await demo.button(prompts.tips).click();
  await expect(demo.chat).toContainText("Here are ten tips");
  await expect(demo.button("Stop")).toBeVisible();
  await page.reload();
  await expect(demo.chat.getByRole("button", { name: "Copy reply" })).toBeVisible({
    timeout: 60_000,
  });
  await expect(demo.chat.getByText("Here are ten tips")).toHaveCount(1);
  await expect(demo.chat.getByRole("listitem")).toHaveCount(10);
  await expect(demo.log.filter({ hasText: "#1 replay" })).toHaveCount(1);

  await demo.button("New chat").click();
  await demo.turn(() => demo.type("Add a todo: Buy bread"));
  await expect(demo.chat).toContainText("This replay is scripted, and knows only the suggestions.");
  await expect(demo.chat).toContainText("GROQ_API_KEY");
  await expect(demo.todos).toHaveCount(4);

  await expect(demo.chats).toHaveText(["Add a todo: Buy bread", prompts.tips]);
  await demo.button("Close assistant").click();
  await demo.chats.last().click();
  await expect(demo.chat).toContainText("add another next week.");
});
