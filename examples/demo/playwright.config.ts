import { defineConfig } from "@playwright/test";
import { findChromium } from "../../react/e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
    viewport: { width: 1366, height: 680 },
  },
});
