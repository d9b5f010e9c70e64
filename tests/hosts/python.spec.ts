// Stored chats in a browser, on each ASGI host that the manual has a recipe for.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { test as base } from "../../react/e2e/fixtures.js";
import type { Site } from "../../react/e2e/site.js";
import { useStoredChats } from "./stored-chats.js";

const root = join(import.meta.dirname, "../..");
const python = process.env.PYTHON ?? join(root, ".venv/bin/python");

async function serveEveryHost(use: (site: Site) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "pilot-hosts-"));
  await build({
    configFile: false,
    root: join(root, "react/e2e/page"),
    logLevel: "error",
    build: { outDir: join(folder, "page"), minify: false },
  });
  const server = spawn(python, ["-m", "tests.hosts.every_host", folder, "0"], {
    cwd: root,
    env: { ...process.env, PYDANTIC_AI_NO_BANNER: "1", PYDANTIC_AI_NO_VERSION_CHECK: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  try {
    const port = await new Promise<number>((resolve, reject) => {
      server.stdout.once("data", (line) => resolve(Number.parseInt(line, 10)));
      exited.then(() => reject(new Error("The hosts did not start.")), reject);
    });
    const crash = () => Promise.reject(new Error("These tests restart no host."));
    await use({ url: `http://127.0.0.1:${port}`, crash });
  } finally {
    server.kill("SIGKILL");
    await exited;
    rmSync(folder, { recursive: true });
  }
}

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: [({}, use) => serveEveryHost(use), { scope: "worker", timeout: 180_000 }],
});

for (const host of [
  "FastAPI's add_route",
  "FastAPI's Depends",
  "FastAPI's respond",
  "Starlette",
  "Django",
]) {
  test(`stored chats work through ${host}`, async ({ page, chat, model }) => {
    const signedIn = await page.request.post("/new-user", { params: { host } });
    const { user, csrfToken } = await signedIn.json();
    await page.setExtraHTTPHeaders({ "x-csrftoken": csrfToken });
    await chat.open(`/?chats&surface=view&user=${user}`);
    await useStoredChats(page, { chat, model });
  });
}
