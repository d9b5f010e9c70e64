import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // Older targets rewrite light-dark() into something that ignores a color-scheme set by script.
    cssTarget: ["chrome123", "firefox121", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    // "use client" means nothing to an app with no server components, and the sidebar needs at once
    // the questions' code that an app without one loads on demand.
    rolldownOptions: { checks: { moduleLevelDirective: false, ineffectiveDynamicImport: false } },
  },
});
