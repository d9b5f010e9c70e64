// Prints interface.json, given the built `react/dist` of the release. See tests/released/README.md.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const dist = resolve(process.argv[2]);
const load = (file) => import(pathToFileURL(resolve(dist, file)));
const code = readdirSync(dist, { recursive: true })
  .filter((file) => file.endsWith(".js"))
  .map((file) => readFileSync(resolve(dist, file), "utf8"))
  .join("");

const found = {
  exports: Object.keys(await load("index.js")),
  labels: (await load("chat/labels.js")).defaultLabels,
  cssVariables: [...new Set(code.match(/(?<=var\()--pilot-[\w-]+/g))].sort(),
};
console.log(JSON.stringify(found, null, 2));
