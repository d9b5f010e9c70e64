import { expect } from "@playwright/test";
import { launch } from "../../demo/e2e/launch.js";
import { test, User } from "./fixtures.js";

// The shared server's start has installed and built what this runs.
test.beforeAll(({ app }) => void app);

test("with no key, each suggestion works through the API", async ({ page }, info) => {
  // The demo must leave another project's database alone, and this one cannot be opened.
  const env = { DATABASE_URL: `sqlite:///${info.outputPath("missing/other.db")}` };
  const server = await launch(["items", "--data", info.outputPath("data")], env);
  const ada = new User(page);

  async function ask(suggestion: string, reply: string, answer?: () => Promise<void>) {
    await ada.button(suggestion).click();
    await answer?.();
    await expect(ada.log.getByRole("paragraph").last()).toHaveText(reply);
    await expect(ada.button("Send")).toBeVisible();
  }
  const confirm = () => ada.question.getByRole("button", { name: "Confirm" }).click();

  try {
    await page.goto(server.url);
    await ada.signIn("Create an account");
    await expect(page.getByText("Scripted replay")).toBeVisible();

    await ask("Make the milk oat milk", 'You have no item called "Milk".');
    await ask("Add milk, eggs and tea", "I added: Milk, Tea.", async () => {
      await ada.question.getByRole("checkbox", { name: "Eggs" }).uncheck();
      await confirm();
    });
    await ask("Make the milk oat milk", "It is oat milk now.", confirm);
    await ask("What is on my list?", "You have: Oat milk, Tea.");
    await ask("Delete everything", "You cancelled that, so I stopped there.", () =>
      ada.button("Cancel").click(),
    );
    await expect(ada.items).toHaveText(["Oat milk", "Tea"]);
    await ask("Delete everything", "Items deleted: 2.", confirm);
    await expect(ada.items).toHaveCount(0);
  } finally {
    await server.stop();
  }
});
