import { defineConfig } from "@playwright/test";
import { findChromium } from "../../react/e2e/chromium.mjs";

// A real model on a CPU can take minutes over one step.
const patience = process.env.RECORD ? 300_000 : 20_000;

export default defineConfig({
  testDir: "e2e",
  // Each start of the demo builds the page into the same folder.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 9 * patience,
  expect: { timeout: patience },
  use: {
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
    viewport: { width: 1280, height: 800 },
  },
});
