import { defineConfig } from "@playwright/test";
import { findChromium } from "../../react/e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  // This one makes a file, and has an npm script of its own.
  testIgnore: process.env.MAKE_FILES ? [] : ["screenshot.spec.ts"],
  // The tests share one server, whose start builds the page.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    screenshot: "only-on-failure",
    viewport: { width: 1280, height: 800 },
  },
});
