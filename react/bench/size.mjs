// What each import adds to an app: minified and gzipped, styles included, peers left out.
import assert from "node:assert";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import manifest from "../package.json" with { type: "json" };

const BUDGET = 15_000;
const HOOKS = "Pilot, usePilotState, usePilotAction, usePilotForm, usePilotInstructions";
const library = fileURLToPath(new URL("../dist/index.js", import.meta.url));

async function bundle(names) {
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [
      {
        name: "entry",
        resolveId: (id) => (id === "entry" ? id : undefined),
        load: (id) =>
          id === "entry" ? `export { ${names} } from ${JSON.stringify(library)}` : undefined,
      },
    ],
    build: {
      write: false,
      rolldownOptions: {
        input: "entry",
        preserveEntrySignatures: "strict",
        external: (id) => id.split("/")[0] in manifest.peerDependencies,
      },
    },
  });
  const entry = output.find(({ isEntry }) => isEntry);
  const first = output.filter((chunk) => chunk === entry || entry.imports.includes(chunk.fileName));
  const bytesOf = (chunks) =>
    chunks.reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0);
  return {
    sizes: { "gzipped bytes": bytesOf(first), "with `chats`": bytesOf(output) },
    modules: output.flatMap(({ modules }) => Object.keys(modules)),
  };
}

const hooks = await bundle(HOOKS);
const sidebar = await bundle(`${HOOKS}, PilotSidebar`);
console.table({
  "provider and four hooks": hooks.sizes,
  "with PilotSidebar": sidebar.sizes,
});

// `diff` comes with the question, which is loaded on demand.
const isChat = (id) => /\/dist\/chat\/|\/node_modules\/(?!diff\/)/.test(id);
assert(sidebar.modules.some(isChat));
assert.deepEqual(hooks.modules.filter(isChat), [], "The hooks alone must ship no chat.");
assert(
  hooks.sizes["gzipped bytes"] <= BUDGET,
  `The hooks are over their budget of ${BUDGET} bytes.`,
);
