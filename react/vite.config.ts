import { defineConfig } from "vitest/config";

export default defineConfig({
  build: {
    lib: { entry: "src/index.ts", formats: ["es"] },
    minify: false,
    cssMinify: true,
    // Older targets rewrite light-dark() into something that ignores the host's color-scheme.
    cssTarget: ["chrome123", "firefox121", "safari17.5"],
    rolldownOptions: {
      external: (id) => !id.startsWith(".") && !id.startsWith("/") && !id.includes(":"),
      // One file for each module lets an app's bundler drop the chat when only hooks are used.
      output: {
        preserveModules: true,
        preserveModulesRoot: "src",
        entryFileNames: "[name].js",
        banner: '"use client";',
      },
    },
  },
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    environment: "jsdom",
    setupFiles: ["test/setup.ts"],
    testTimeout: 30_000,
  },
});
