// Builds a benchmark's page, and times what Chromium's main thread does on it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { build, preview } from "vite";
import { findChromium } from "../e2e/chromium.mjs";

/** `use` gets a function that opens the page with a query. */
export async function inChromium(html, use) {
  const root = import.meta.dirname;
  const outDir = mkdtempSync(join(tmpdir(), "pilot-bench-"));
  const output = { outDir, rolldownOptions: { input: join(root, html) } };
  const site = { configFile: false, root, logLevel: "error", build: output };
  await build(site);
  const server = await preview({ ...site, preview: { port: 0 } });
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    await use(async (query) => {
      const page = await browser.newPage();
      await page.goto(`${server.resolvedUrls.local[0]}${html}?${new URLSearchParams(query)}`);
      return { page, work: (code) => timed(page, code) };
    });
  } finally {
    await browser.close();
    await server.close();
    rmSync(outDir, { recursive: true });
  }
}

async function timed(page, code) {
  const devtools = await page.context().newCDPSession(page);
  // The thread's own clock leaves out the time that other processes take from it.
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const result = await page.evaluate(code);
  const { metrics } = await devtools.send("Performance.getMetrics");
  return { result, ms: metrics.find(({ name }) => name === "TaskDuration").value * 1000 };
}

export function median(figures) {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1];
}
