// Builds <pilot-chat> into dist-element/. Each file is a whole bundle that imports no other by name,
// so a storage may rename any of them, and one that failed to load can be fetched again.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build, normalizePath } from "vite";

const source = (file) => normalizePath(join(import.meta.dirname, "src", file));
const outDir = process.argv[2] ?? join(import.meta.dirname, "dist-element");

/** The modules that a strict Content Security Policy would block, and what takes their place. */
const REPLACED = new Map([
  [source("provider/styles.tsx"), source("element/chat/styles.tsx")],
  [source("chat/picture.tsx"), source("element/chat/picture.tsx")],
]);
const ON_DEMAND = /(?<!typeof )import\("\.+\/(highlight|typeset|screen)(\/index)?\.js"\)/;

const forTheElement = {
  name: "pilot-element",
  load: (id) => (REPLACED.has(id) ? `export * from ${JSON.stringify(REPLACED.get(id))}` : null),
  transform(code, id) {
    if (id === source("element/chat/no-eval.ts")) return { code, moduleSideEffects: true };
    if (!id.startsWith(source("")) || !ON_DEMAND.test(code)) return null;
    const loader = `import { importChunk } from ${JSON.stringify(source("element/chunks.ts"))};`;
    return loader + code.replace(ON_DEMAND, 'importChunk("$1")');
  },
};

async function bundle(entry, fileName, chunks = {}) {
  const [{ output }] = await build({
    configFile: false,
    root: import.meta.dirname,
    logLevel: "warn",
    plugins: [forTheElement],
    define: { "process.env.NODE_ENV": '"production"', PILOT_CHUNKS: JSON.stringify(chunks) },
    oxc: { jsx: { development: false } },
    build: {
      outDir,
      emptyOutDir: false,
      reportCompressedSize: false,
      lib: { entry: source(entry), formats: ["es"] },
      // Older targets rewrite light-dark() into something that ignores the host's color-scheme.
      cssTarget: ["chrome123", "firefox121", "safari17.5"],
      rolldownOptions: {
        output: { entryFileNames: fileName, codeSplitting: false, minify: true },
      },
    },
  });
  return output[0].fileName;
}

if (!process.argv[2]) rmSync(outDir, { recursive: true, force: true });
const highlight = await bundle("markdown/highlight.tsx", "highlight-[hash].js");
const typeset = await bundle("markdown/typeset.ts", "typeset-[hash].js");
const screen = await bundle("screen/index.ts", "screen-[hash].js");
const chunks = { highlight, typeset, screen };
const chat = await bundle("element/chat/index.ts", "chat-[hash].js", chunks);
await bundle("element/index.ts", "pilot.js", { chat });
