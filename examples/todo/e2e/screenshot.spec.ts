import { expect } from "@playwright/test";
import prompts from "../src/suggestions.json" with { type: "json" };
import { test } from "./fixtures.js";

test.use({ viewport: { width: 1280, height: 860 }, deviceScaleFactor: 1.5 });

test("the README's picture shows an approved call and a picker that waits", async ({
  page,
  demo,
}) => {
  await demo.ask(prompts.add_todo);
  await demo.ask(prompts.set_contact_fields);
  await demo.ask(prompts.share_list, () => demo.answer("Confirm"));
  await demo.button(prompts.pick_accent).click();
  await expect(demo.chat.getByRole("button", { name: "teal" })).toBeInViewport();
  await expect(demo.card("Server log").getByRole("listitem").last()).toContainText("waiting");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: "test-results/screenshot.png" });
});
