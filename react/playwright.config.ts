import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  // Each worker has its own endpoint, so any test can go to whichever is free.
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: { executablePath: findChromium() }, screenshot: "only-on-failure" },
});
