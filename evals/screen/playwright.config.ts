import { defineConfig } from "@playwright/test";
import hosts from "../../tests/hosts/playwright.config.js";

export default defineConfig(hosts, {
  outputDir: "../../test-results/evals",
  workers: 1,
  // A local model on a small machine can take minutes over one step.
  timeout: 1_200_000,
});
