import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { DATA, launch, SCRIPT } from "../../demo/e2e/launch.js";
import { Model } from "./model.js";

export const FOLDER = join(import.meta.dirname, "..");

export class User {
  readonly name = `user-${randomUUID().slice(0, 4)}`;
  readonly items;
  readonly log;
  readonly question;

  constructor(readonly page: Page) {
    this.items = page.getByRole("list", { name: "Items" }).locator("b");
    this.log = page.getByRole("log");
    this.question = page.locator(".pilot-question");
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async signIn(button = "Sign in", name = this.name) {
    await this.page.getByLabel("Name").fill(name);
    await this.page.getByLabel("Password").fill("correct horse");
    await this.button(button).click();
  }

  async say(text: string) {
    await this.page.getByRole("textbox", { name: "Message" }).fill(text);
    await this.button("Send").click();
  }

  /** Waits until this many turns are over. */
  async done(turns: number) {
    await expect(this.log.getByText("All done.")).toHaveCount(turns);
    await expect(this.button("Send")).toBeVisible();
  }
}

interface App {
  url: string;
  env: NodeJS.ProcessEnv;
}

export const test = base.extend<{ newUser(): Promise<User> }, { model: Model; app: App }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: [({}, use) => use(new Model()), { scope: "worker" }],
  app: [
    async ({ model }, use) => {
      const provider = { OPENAI_API_KEY: "unused", OPENAI_BASE_URL: await model.listen() };
      const server = await launch(["items", "--model", "openai/scripted"], provider, SCRIPT);
      await use({
        url: server.url,
        env: { ...process.env, DATABASE_URL: `sqlite:///${DATA}/items.db` },
      });
      await server.stop();
      expect(server.printed()).not.toContain("Traceback");
    },
    { scope: "worker", timeout: 300_000 },
  ],
  async newUser({ browser, app }, use) {
    const pages: Page[] = [];
    const faults: Error[] = [];
    await use(async () => {
      const page = await browser.newPage({ baseURL: app.url });
      pages.push(page.on("pageerror", (error) => faults.push(error)));
      await page.goto("/");
      const user = new User(page);
      await user.signIn("Create an account");
      return user;
    });
    for (const page of pages) await page.close();
    expect(faults).toEqual([]);
  },
});
