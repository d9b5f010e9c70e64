import { defineConfig } from "vitest/config";

// These test code that loads on demand, so they need modules that no other file has loaded.
const ISOLATED = ["test/forms-loading.test.tsx", "test/markdown.test.tsx"];
const WITHOUT_DOM = ["test/**/*.test.ts", "test/server-rendering.test.tsx"];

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
    environment: "jsdom",
    setupFiles: ["test/setup.ts"],
    testTimeout: 30_000,
    // The tests often wait for a timer, so no core needs to be kept free.
    maxWorkers: "100%",
    // Loading jsdom, React and the package again for each file would take a quarter of the time.
    isolate: false,
    projects: [
      {
        extends: true,
        test: {
          name: "dom",
          include: ["test/**/*.test.tsx"],
          exclude: [...ISOLATED, ...WITHOUT_DOM],
        },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED, isolate: true } },
      { extends: true, test: { name: "node", include: WITHOUT_DOM, environment: "node" } },
    ],
  },
});
