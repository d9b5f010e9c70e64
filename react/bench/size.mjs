// What each import adds to an app: minified and gzipped, styles included, peers left out.
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import manifest from "../package.json" with { type: "json" };

const BUDGET = 15_000;
const ELEMENT_BUDGET = 10_000;
const HOOKS = `Pilot, usePilotState, usePilotAction, usePilotForm, usePilotInstructions,
  usePilotRenderer, usePilotRoutes, usePilotSend, usePilotSuggestions`;
const ON_DEMAND = {
  turns: "/dist/core/schemas/parse.js",
  questions: "/dist/question/question.js",
  forms: "/dist/forms/tools.js",
  routes: "/dist/navigation/routes.js",
  screen: "/dist/screen/screen.js",
  chats: "/dist/core/stored/conversation.js",
  code: "/dist/markdown/highlight.js",
  maths: "/dist/markdown/typeset.js",
};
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
  const withImports = (chunk) => [
    chunk,
    ...output.filter(({ fileName }) => chunk.imports.includes(fileName)).flatMap(withImports),
  ];
  const bytesOf = (chunks) =>
    [...new Set(chunks)].reduce((sum, { code }) => sum + gzipSync(code, { level: 9 }).length, 0);
  const first = withImports(output.find(({ isEntry }) => isEntry));
  const onDemand = Object.entries(ON_DEMAND).map(([name, file]) => {
    const chunk = output.find(({ moduleIds }) => moduleIds.some((id) => id.includes(file)));
    return [name, chunk ? bytesOf([...first, ...withImports(chunk)]) - bytesOf(first) : 0];
  });
  return {
    sizes: { "first load": bytesOf(first), ...Object.fromEntries(onDemand), all: bytesOf(output) },
    modules: output.flatMap(({ modules }) => Object.keys(modules)),
  };
}

/** Each file of `<pilot-chat>`. These have React and the other peers in them. */
function elementSizes() {
  const folder = mkdtempSync(join(tmpdir(), "pilot-element-"));
  execFileSync(process.execPath, [join(import.meta.dirname, "../build-element.mjs"), folder]);
  const sizes = readdirSync(folder).map((file) => [
    file.match(/^[a-z]+/)[0],
    gzipSync(readFileSync(join(folder, file)), { level: 9 }).length,
  ]);
  rmSync(folder, { recursive: true });
  return Object.fromEntries(sizes);
}

const hooks = await bundle(HOOKS);
const sidebar = await bundle(`${HOOKS}, PilotSidebar`);
console.table({
  "provider and hooks": hooks.sizes,
  "with PilotSidebar": sidebar.sizes,
});
const element = elementSizes();
console.table({ "<pilot-chat>": element });

// `diff` comes with the question, which is loaded on demand.
const isChat = (id) => /\/dist\/(chat|markdown)\/|\/node_modules\/(?!diff\/)/.test(id);
assert(sidebar.modules.some(isChat));
assert.deepEqual(hooks.modules.filter(isChat), [], "The hooks alone must ship no chat.");
assert(hooks.sizes["first load"] <= BUDGET, `The hooks are over their budget of ${BUDGET} bytes.`);
assert(element.pilot < ELEMENT_BUDGET, `pilot.js is over its budget of ${ELEMENT_BUDGET} bytes.`);
