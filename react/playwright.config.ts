import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  // Each worker starts an endpoint, which takes longer than the tests that it would share out.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: { executablePath: findChromium() }, screenshot: "only-on-failure" },
});
