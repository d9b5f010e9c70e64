// Writes each tsx block of some Markdown files into a folder: extract-examples.mjs FOLDER FILE...
import assert from "node:assert";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const [folder, ...pages] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });

let count = 0;
for (const page of pages) {
  const text = readFileSync(page, "utf8");
  for (const { index, groups } of text.matchAll(/^ *```tsx\b.*\n(?<code>[\s\S]*?)^ *```/gm)) {
    // With the padding, the compiler's line numbers are the page's own.
    const padding = "\n".repeat(text.slice(0, index).split("\n").length);
    writeFileSync(join(folder, `${basename(page)}.${++count}.tsx`), padding + groups.code);
  }
}
assert(count > 0, "No tsx example was found.");
console.log(`${count} tsx examples`);
