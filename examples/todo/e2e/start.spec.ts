import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { KEYLESS, launch } from "./launch.js";

test("a provider's key makes it live", async ({ page }) => {
  // Nothing is sent: the page only loads.
  const site = await launch([], { ...KEYLESS, ANTHROPIC_API_KEY: "made-up" });
  try {
    await page.goto(site.url);
    await expect(page.getByText("Live, with anthropic/")).toBeVisible();
  } finally {
    await site.stop();
  }
});

test("a model with no key names the variable", async () => {
  await expect(launch(["--model", "groq/llama"])).rejects.toThrow(/^Exit 1.*Set GROQ_API_KEY/s);
});

test("a busy port is named, with the way out", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address() as AddressInfo;
  await expect(launch(["--port", `${port}`, "--model", "ollama/qwen3"])).rejects.toThrow(
    `Cannot use port ${port}: Address already in use. Choose another with --port.`,
  );
  other.close();
});

test("a misspelt model is shown the spelling", async () => {
  await expect(launch(["--model", "qwen3"])).rejects.toThrow(/^Exit 1.*provider\/name/s);
});

test("a machine with no Node is told to install it", async () => {
  const PATH = test.info().outputPath("bin");
  mkdirSync(PATH, { recursive: true });
  symlinkSync("/usr/bin/dirname", join(PATH, "dirname"));
  await expect(launch([], { PATH })).rejects.toThrow(/^Exit 1.*needs Node 20/s);
});

test("Ctrl+C stops it while a page is still reading the log", async () => {
  const site = await launch([]);
  const tail = await fetch(`${site.url}/api/pilot/log`);
  expect(tail.status).toBe(200);
  expect(await site.stop()).toBe(0);
});
