// examples/django, with its demo data.
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { test as base, root } from "./projects.js";

export const test = base.extend<{ desk: undefined }>({
  async desk({ project }, use) {
    Object.assign(project.env, {
      PYTHONPATH: `${join(root, "examples/django")}:${root}`,
      DJANGO_SETTINGS_MODULE: "desk.settings",
      DESK_DATA: project.folder,
      DESK_DEBUG: "1",
    });
    await project.run("-m", "django", "migrate", "--skip-checks");
    await project.run("-m", "django", "add_demo_user", "--skip-checks");
    await use(undefined);
  },
});

export async function signIn(page: Page, url: string, name = "ada") {
  await page.goto(url);
  await page.getByLabel("Username").fill(name);
  await page.getByLabel("Password").fill("demo");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Open assistant" }).click();
}
