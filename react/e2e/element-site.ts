import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { test as base } from "./fixtures.js";

export const SCRIPT = '<script type="module" src="/pilot/pilot.js"></script>';
export const STORED = 'api-url="/api/chats" chats';

const LIBRARIES = {
  "htmx-2.js": "htmx-2/dist/htmx.min.js",
  "htmx-4.js": "htmx.org/dist/htmx.min.js",
  "vue.js": "vue/dist/vue.runtime.esm-browser.prod.js",
};

/** A test's own pages, as a server would render them under `default-src 'self'`. */
export class Pages {
  readonly #name = crypto.randomUUID();
  readonly #folder: string;

  constructor(root: string) {
    this.#folder = join(root, this.#name);
    mkdirSync(this.#folder);
  }

  /** Returns its URL. */
  file(name: string, text: string): string {
    writeFileSync(join(this.#folder, name), text);
    return `/${this.#name}/${name}`;
  }

  page(name: string, body: string, { head = SCRIPT, policy = "default-src 'self'" } = {}): string {
    const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>${name}</title>
      <meta name="viewport" content="width=device-width">
      <meta http-equiv="content-security-policy" content="${policy}">${head}${body}`;
    return this.file(`${name}.html`, html);
  }
}

export async function signIn(page: Page, user = `traveller-${crypto.randomUUID()}`) {
  await page.context().addCookies([{ name: "user", value: user, domain: "127.0.0.1", path: "/" }]);
}

/** Runs a page's script, in which `chat` is the element. */
export async function script<Result>(page: Page, code: string): Promise<Result> {
  return page.evaluate(`(async () => {
    await customElements.whenDefined("pilot-chat");
    const chat = document.querySelector("pilot-chat");
    ${code}
  })()`);
}

/** Resolves once the chat has taken the placeholder's place. */
export async function loaded(page: Page) {
  await expect(page.getByRole("log")).toBeVisible();
}

export const test = base.extend<{ pages: Pages }, { built: string }>({
  built: [
    async ({ site }, use) => {
      const folder = join(site.pages, "pilot");
      execFileSync(process.execPath, [join(import.meta.dirname, "../build-element.mjs"), folder]);
      for (const [name, file] of Object.entries(LIBRARIES))
        copyFileSync(createRequire(import.meta.url).resolve(file), join(folder, name));
      await use(folder);
    },
    { scope: "worker", timeout: 180_000 },
  ],
  async pages({ site, built: _, page }, use) {
    await signIn(page);
    // A violation that a script catches is not logged, and is still reported to the app's team.
    await page.context().addInitScript(() => {
      addEventListener("securitypolicyviolation", (it) => console.error(it.violatedDirective));
    });
    await use(new Pages(site.pages));
  },
});
