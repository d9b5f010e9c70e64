import { test as base, expect, type Page } from "@playwright/test";
import { launch, SCRIPT } from "../../demo/e2e/launch.js";

export class Demo {
  readonly chat;
  readonly todos;
  readonly members;
  readonly chats;
  readonly log;
  readonly root;

  constructor(readonly page: Page) {
    this.chat = page.getByRole("log");
    this.todos = this.card("Todos").getByRole("listitem");
    this.members = this.card("Shared with").getByRole("listitem");
    this.chats = this.card("Stored chats").getByRole("button");
    this.log = this.card("Server log").getByRole("listitem");
    this.root = page.locator("html");
  }

  card(name: string) {
    return this.page.getByRole("region", { name });
  }

  button(name: string) {
    return this.page.getByRole("dialog").getByRole("button", { name, exact: true });
  }

  /** A button of the page, outside the chat. */
  pageButton(name: string) {
    return this.page.getByRole("main").getByRole("button", { name, exact: true });
  }

  field(name: "Name" | "Email" | "Message") {
    return this.card("Contact").getByRole("textbox", { name });
  }

  async type(text: string) {
    await this.page.getByRole("dialog").getByRole("textbox", { name: "Message" }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Presses a button of the open question. */
  answer(name: string) {
    return () => this.chat.getByRole("button", { name, exact: true }).click();
  }

  /** Clicks a suggestion, answers its question, and gives the words that end the turn. */
  ask(suggestion: string, answer?: () => Promise<unknown>) {
    return this.turn(() => this.button(suggestion).click(), answer);
  }

  async turn(start: () => Promise<unknown>, answer?: () => Promise<unknown>) {
    const finished = this.chat.getByRole("button", { name: "Copy reply" });
    const before = await finished.count();
    await start();
    await answer?.();
    await finished.nth(before).waitFor({ timeout: 60_000 });
    await expect(this.button("Send")).toBeVisible();
    await expect(this.page.getByRole("alert")).toHaveCount(0);
    return this.chat.getByRole("paragraph").last().innerText();
  }

  async newTab() {
    const tab = await this.page.context().newPage();
    await tab.goto(this.page.url());
    return new Demo(tab);
  }
}

/** One replay for all the tests. Each is a new visitor. */
class Site {
  private constructor(public server: Awaited<ReturnType<typeof launch>>) {}

  static async start() {
    return new Site(await launch([], {}, SCRIPT));
  }

  /** Gives the exit code of the first server. */
  async restart(args: string[], env: NodeJS.ProcessEnv) {
    const code = await this.server.stop();
    this.server = await launch(["--port", new URL(this.server.url).port, ...args], env);
    return code;
  }
}

export const test = base.extend<{ demo: Demo }, { site: Site }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const site = await Site.start();
      await use(site);
      await site.server.stop();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  async demo({ page, context, site }, use) {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto(site.server.url);
    await use(new Demo(page));
    // The browser reports each request that a test has cut off, or that a restart has.
    expect(faults.filter((fault) => !/net::ERR_|status of 502/.test(fault))).toEqual([]);
  },
});
