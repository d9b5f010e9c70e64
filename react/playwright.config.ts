import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  // A test mostly waits. Each worker has its own endpoint, and takes whole files.
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: { executablePath: findChromium() }, screenshot: "only-on-failure" },
});
