// Django's own admin in examples/django, worked through the screen alone.
import { expect } from "@playwright/test";
import { fill, press } from "../../react/e2e/fixtures.js";
import { signIn, test } from "./desk.js";

// The autocomplete's first page has twenty, so the last of these is found only by a search.
const USERS = `from django.contrib.auth.models import User
User.objects.bulk_create(User(username=f"clerk{n}") for n in range(10, 40))`;
const row = (title: string) => `Select this object for an action - ${title}`;

test("the copilot searches, edits, adds, runs an action and deletes, and each write asks once", async ({
  page,
  chat,
  model,
  project,
  desk: _,
}) => {
  test.slow();
  await project.run("-m", "django", "shell", "-c", USERS);
  const url = await project.serve("-m django runserver --noreload PORT");
  await signIn(page, `${url}/admin/tickets/ticket/`);
  let writes = 0;
  page.on("request", (it) => {
    if (it.method() === "POST" && it.url().includes("/admin/")) writes++;
  });
  const screen = () => model.screens.at(-1);
  let turns = 0;

  /** With `question`, the last step asks it, and nothing is written before the answer. */
  async function turn(steps: ReturnType<typeof press>[], question?: RegExp) {
    const before = writes;
    model.will(...steps.map((step) => [step]));
    await chat.send();
    if (question) {
      await chat.answerable();
      await expect(chat.confirmation).toContainText(question);
      expect(writes).toBe(before);
      await chat.button("Confirm").click();
    }
    await chat.done(++turns);
    expect(writes).toBe(before + (question ? 1 : 0));
    expect(model.prompts.at(-1)).not.toMatch(/ok\\":false|may have/);
  }

  await turn([
    fill({ Search: "printer" }),
    press('"printer" > Search'),
    press("By priority > Normal"),
  ]);
  expect(screen()).toContain("2 results");
  expect(model.prompts.at(-1)).toMatch(
    /not submitted yet. To submit it, call screen_press on \[\d+\] \W+Search/,
  );
  expect(screen()).toContain('link "Normal" (selected)');

  const edits = {
    Assignee: "clerk39",
    Due: "soon",
    "Chosen tags": ["network", "software"],
    Text: "Called",
  };
  await turn(
    [press("The printer is jammed"), fill(edits), press("Save")],
    /UnderThe printer is jammed.*Assigneeclerk39.*Duesoon.*Chosen tagsnetwork.*software.*TextCalled/,
  );
  expect(screen()).toMatch(
    /Enter a valid date\.\n.*"Due": "soon" \(invalid\).*link "Choose a Date"/,
  );
  await turn([fill({ Due: "2030-04-01" }), press("Save and continue editing")], /2030-04-01/);
  expect(screen()).toMatch(
    /was changed successfully.*"Assignee": "clerk39".*"Chosen tags": "network, software".*"Text": "Called"/s,
  );

  await turn([press("Priority"), press("Add another user")]);
  expect(model.prompts.at(-1)).toContain("changed. To set this field, call screen_fill.");
  expect(model.prompts.at(-1)).toContain("another window, which only the user can use");

  await page.evaluate(`id_assignee.dataset.pilot = id_tags_from.dataset.pilot = "hidden";
    id_owner.dataset.pilot = "readonly"`);
  await turn([]);
  expect(screen()).not.toMatch(/clerk39|network|\] combobox "Owner"/);

  await turn(
    [
      press('link "Tickets" (selected) > Add'),
      fill({ Title: "A chair", Owner: "grace", Priority: "High" }),
      press("Save"),
    ],
    /A chair/,
  );
  expect(screen()).toContain('link "A chair" | grace | - | High | - | False');

  await turn(
    [fill({ [row("A chair")]: true, Action: "Close selected tickets" }), press("Go")],
    /Close selected ticketsSelect this object for an action - A chairYes/,
  );
  expect(screen()).toContain('link "A chair" | grace | - | High | - | True');

  // On a phone the chat covers the page, and has an entry in the history.
  await page.setViewportSize({ width: 390, height: 800 });
  await turn([press("A chair"), press("Delete"), press("Yes, I’m sure")], /Yes, I’m sure/);
  expect(screen()).toMatch(/“A chair” was deleted successfully.*6 tickets/s);
});
