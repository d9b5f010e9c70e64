import { defineConfig } from "@playwright/test";
import { findChromium } from "../../react/e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  // The tests share one server, whose start builds the page.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
  },
});
