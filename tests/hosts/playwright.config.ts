import { defineConfig } from "@playwright/test";
import { findChromium } from "../../react/e2e/chromium.mjs";

export default defineConfig({
  outputDir: "../../test-results/hosts",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: { executablePath: findChromium() }, screenshot: "only-on-failure" },
});
