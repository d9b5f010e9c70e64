import { test as base, expect, type Page } from "@playwright/test";
import { launch } from "./launch.js";

export const NOTE = "A note from the demo, not a model:";

// A real model on a CPU can take minutes over one step.
const STEP = { timeout: process.env.RECORD ? 300_000 : 20_000 };

export class Demo {
  readonly chat;
  readonly todos;

  constructor(readonly page: Page) {
    this.chat = page.getByRole("log");
    this.todos = this.card("Todos").getByRole("listitem");
  }

  card(name: string) {
    return this.page.getByRole("region", { name });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async type(text: string) {
    await this.page.getByRole("textbox", { name: "Message" }).last().fill(text);
    await this.page.keyboard.press("Enter");
  }

  async answer(name: "Confirm" | "Cancel") {
    await this.page.getByRole("log").getByRole("button", { name }).click();
  }

  /** Clicks a suggestion, answers its question, and gives the words that end the turn. */
  async ask(suggestion: string, answer?: () => Promise<unknown>) {
    const cards = this.chat.locator(".pilot-tool");
    const before = await cards.count();
    const response = this.page.waitForResponse("**/api/pilot", STEP);
    await this.button(suggestion).click();
    await (await response).finished();
    await expect(cards).toHaveCount(before + 1);
    await answer?.();
    await expect(this.button("Send")).toBeVisible(STEP);
    await expect(this.page.getByRole("alert")).toHaveCount(0);
    return this.chat.getByRole("paragraph").last();
  }
}

export const test = base.extend<{ demo: Demo }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const { RECORD, MODEL = "ollama/smollm2-tools" } = process.env;
      const site = await (RECORD
        ? launch(["--record", RECORD, "--model", MODEL], process.env)
        : launch([]));
      await use(site.url);
      await site.stop();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  async demo({ page, site }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto(site);
    await use(new Demo(page));
    expect(faults).toEqual([]);
  },
});
