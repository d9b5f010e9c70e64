import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { test as base, SCRIPT, STORED } from "./element-site.js";
import type { Chat } from "./fixtures.js";

export const SURFACES = ["<Pilot>", "<pilot-chat>"] as const;
export type Surface = (typeof SURFACES)[number];

interface App {
  /** Returns the URL of a page with this body and a chat that has the screen. */
  page(surface: Surface, body: string, name?: string): string;
  /** The requests that reached `/app/`, as "POST name". */
  requests: string[];
  /** The names of those that were neither GET nor HEAD. */
  writes(): string[];
  /** Another origin, and the paths that it was asked for. */
  other: { url: string; requests: string[] };
}

export const test = base.extend<{ app: App }>({
  async app({ site, pages, context }, use) {
    const other = { url: "", requests: [] as string[] };
    const server = createServer((request, response) => {
      other.requests.push(request.url as string);
      response.end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    other.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

    const requests: string[] = [];
    await context.route(`${site.url}/app/**`, (route) => {
      const request = route.request();
      const [, , name = "", ...rest] = new URL(request.url()).pathname.split("/");
      requests.push(`${request.method()} ${name} ${request.postData() ?? ""}`.trim());
      if (name === "slow") return;
      const location = { out: other.url, to: `/${rest.join("/")}` }[name];
      return route.fulfill(location ? { status: 303, headers: { location } } : { status: 204 });
    });

    const built = readFileSync(join(site.pages, "safety.html"), "utf8");
    const react = built.match(/<script.*<\/script>/)?.[0];
    await use({
      page(surface, body, name = "page") {
        const isElement = surface === "<pilot-chat>";
        const head = `<link rel="icon" href="data:,">${react}${isElement ? SCRIPT : ""}`;
        const chat = isElement ? `<pilot-chat ${STORED} screen></pilot-chat>` : "";
        return pages.page(name, `<body>${body}${chat}`, { head, policy: "object-src 'none'" });
      },
      requests,
      writes: () =>
        requests.flatMap((it) => (/^(GET|HEAD) /.test(it) ? [] : (it.split(" ")[1] ?? []))),
      other,
    });
    server.closeAllConnections();
    server.close();
  },
});

/** Clicks without the delay that a real click has to wait for. */
export function answer(chat: Chat, name: string): Promise<void> {
  return chat.button(name).dispatchEvent("click");
}

/**
 * Answers each question as soon as it opens.
 * The page's `onQuestion` is called first. Returns what gives the questions' texts.
 */
export async function answerAll(page: Page, name: "Confirm" | "Cancel") {
  await page.evaluate(`{
    clearInterval(window.answering);
    window.questions = [];
    window.answering = setInterval(() => {
      const root = document.querySelector("pilot-chat")?.shadowRoot ?? document;
      const question = root.querySelector(".pilot-question");
      const buttons = [...(question?.querySelectorAll("button") ?? [])];
      const button = (name) => buttons.find((it) => it.textContent === name);
      if (!button("Cancel")) return;
      const text = question.textContent;
      if (window.onQuestion?.(text) === "wait") return;
      if (questions.at(-1) !== text) questions.push(text);
      (button("${name}") ?? button("Cancel")).click();
    }, 15);
  }`);
  return () => page.evaluate<string[]>("questions");
}
