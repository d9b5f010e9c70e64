import { type APIRequestContext, test as base, expect, type Page } from "@playwright/test";
import { type Site, serveSite } from "./site.js";

/** A piece of one model step. At `WAIT` it holds until `model.release()`. */
type Piece =
  | string
  | { think: string }
  | { fail: number }
  | typeof WAIT
  | ReturnType<typeof call>
  | { call: string; pieces: (string | typeof WAIT)[] };

export const WAIT = { wait: true };

export function call(name: string, input: unknown = {}) {
  return { call: name, input };
}

/** A control is given by its number, its name, or a text before it and its name: "Lamp > Delete". */
export function press(ref: string | number) {
  return call("screen_press", { ref });
}

export function fill(values: Record<string, unknown>) {
  const fields = Object.entries(values).map(([ref, value]) => ({ ref, value }));
  return call("screen_fill", { fields });
}

/** What the model was shown in one step. */
type Prompt = { instructions: string; screen: string } & Record<
  "tools" | "user" | "summaries" | "files" | "results",
  string[]
>;

class Model {
  constructor(private readonly request: APIRequestContext) {}

  /** Once its steps run out, it says "All done." */
  async will(...steps: Piece[][]) {
    await this.request.post("/script", { data: steps });
  }

  /** After `will`. Once these run out, its summary is "Notes." */
  async willSummarize(...summaries: Piece[][]) {
    await this.request.post("/summaries", { data: summaries });
  }

  async release() {
    await this.request.post("/release");
  }

  async report(): Promise<{
    prompts: Prompt[];
    refunds: number[];
    abandoned: number;
    ratings: string[];
  }> {
    return (await this.request.get("/script")).json();
  }

  async newestPrompt() {
    return (await this.report()).prompts.at(-1) as Prompt;
  }

  async screen() {
    return (await this.newestPrompt()).screen;
  }

  /** The results that the model has, less the state that travels with them. */
  async results() {
    const { results } = await this.newestPrompt();
    return results.map((result) => result.replace(/\n\nWhat the page shows.*/s, ""));
  }
}

export class Chat {
  readonly box;
  readonly log;
  readonly confirmation;
  /** How many requests the page has sent, other than to ask who is signed in. */
  posts = 0;
  /** The body of each request to the endpoint that stores chats. */
  readonly stored: string[] = [];
  /** The requests that hold a connection. */
  readonly unfinished = new Set<unknown>();

  constructor(private readonly page: Page) {
    this.box = page.getByRole("textbox", { name: "Message" });
    this.log = page.getByRole("log");
    this.confirmation = page.locator(".pilot-question");
    page.on("requestfinished", (request) => this.unfinished.delete(request));
    page.on("requestfailed", (request) => this.unfinished.delete(request));
    page.on("request", (request) => {
      this.unfinished.add(request);
      if (request.postData()?.startsWith('{"op":"owner"')) return;
      if (request.url().endsWith("/api/pilot")) this.posts++;
      if (request.url().endsWith("/api/chats")) this.stored.push(request.postData() ?? "");
    });
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(address = "/") {
    await this.page.goto(address);
    if (!address.includes("surface=view")) await this.button("Open assistant").click();
    // React renders after the page's load event.
    await expect(this.box).toBeVisible();
  }

  /** Opens the page on stored chats, as a user who has none yet. Returns the page's URL. */
  async openStored(query = "surface=view") {
    const url = `/?chats&user=traveller-${crypto.randomUUID()}&${query}`;
    await this.open(url);
    return url;
  }

  async send(text = "Go") {
    await this.box.fill(text);
    await this.box.press("Enter");
  }

  /** Waits until the model has said "All done." this many times, and the turn is over. */
  async done(times = 1) {
    await expect(this.log.getByText("All done.")).toHaveCount(times);
    await expect(this.button("Send")).toBeVisible();
  }

  /** Waits until the open question takes an answer. */
  async answerable() {
    await expect(this.confirmation.locator(".pilot-guard:not([inert])")).toBeVisible();
  }

  /** Waits until the requests that the page has begun are over, such as those for code that loads on demand. */
  async idle() {
    // Playwright hears of requests in order, so after this one it knows of all that came before.
    await this.page.evaluate(async () => void (await (await fetch("/script")).text()));
    await expect.poll(() => this.unfinished.size).toBe(0);
  }

  /** The response to the page's next request of this operation. Call it before the act that sends one. */
  response(op: string) {
    return this.page.waitForResponse((it) => it.request().postDataJSON()?.op === op);
  }

  /** Gives something that must not happen the time to. To wait for what must happen, name its condition. */
  async pause() {
    await this.page.waitForTimeout(400);
  }
}

export const test = base.extend<{ model: Model; chat: Chat }, { site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: [({}, use) => serveSite(use), { scope: "worker", timeout: 180_000 }],
  baseURL: ({ site }, use) => use(site.url),
  model: ({ request }, use) => use(new Model(request)),
  async chat({ page, model, site }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      const isStatus = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isStatus) faults.push(message.text());
    });
    await page.route(
      (url) => url.origin !== site.url,
      (route) => {
        faults.push(`The page asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    await model.will();
    await use(new Chat(page));
    expect(faults).toEqual([]);
  },
});

/** The page's clock now moves only when it is told to, so a slow machine acts as fast as any. */
export async function stopClock(page: Page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
}

export function packingList(page: Page) {
  return page.getByRole("list", { name: "Packing list" }).getByRole("listitem");
}

/** Stores a chat for each title, oldest first, for the user of the page. */
export async function storeChats(page: Page, titles: string[]) {
  const user = new URL(page.url()).searchParams.get("user");
  for (const text of titles) {
    const id = crypto.randomUUID();
    const response = await page.request.post("/api/chats", {
      headers: { authorization: `Bearer ${user}` },
      data: { id, messages: [{ id, role: "user", parts: [{ type: "text", text }] }] },
    });
    expect(await response.text()).toContain('"finish"');
  }
}
