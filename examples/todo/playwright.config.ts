import { defineConfig } from "@playwright/test";
import { findChromium } from "../../react/e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  // Each start of the demo builds the page into the same folder.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: process.env.RECORD ? 0 : 180_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
    viewport: { width: 1280, height: 800 },
  },
});
