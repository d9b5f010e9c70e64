// Reads docs/tutorial.md, and makes the changes that its steps ask for.
import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./projects.js";

export const steps = readFileSync(join(root, "docs/tutorial.md"), "utf8")
  .split(/^## /m)
  .filter((section) => /^\d/.test(section))
  .map((section) => {
    const blocks = [...section.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(
      ([, language = "", code = ""]) => ({ language, code }),
    );
    const [, tryIt = ""] = section.split("**Try it.**");
    return {
      section,
      blocks,
      commands: blocks.filter((it) => it.language === "sh").map((it) => it.code),
      /** What the reader is told to send. */
      messages: [...tryIt.matchAll(/send\s"(.+?)"/g)].map(([, text = ""]) => text),
    };
  });

export type Step = (typeof steps)[number];

export function replaceOnce(text: string, old: string, next: string): string {
  assert(text.split(old).length === 2, `This should occur once:\n${old}\nin:\n${text}`);
  return text.replace(old, () => next);
}

export function edit(path: string, old: string, next: string) {
  writeFileSync(path, replaceOnce(readFileSync(path, "utf8"), old, next));
}

/** A diff's first line names its file, and a line with "…" stands between its hunks. */
function applyDiff(path: string, diff: string) {
  for (const hunk of diff.replace(/.*\n/, "").split(" …\n")) {
    const without = (mark: string) =>
      (hunk.match(/.*\n/g) ?? [])
        .filter((line) => !line.startsWith(mark))
        .map((line) => line.replace(/^[ +-]/, ""))
        .join("");
    edit(path, without("+"), without("-"));
  }
}

export function writeCode({ blocks }: Step, folder: string) {
  for (const { language, code } of blocks) {
    if (language === "sh" || language === "text") continue;
    const [, file] = code.match(/^ ?(?:#|\/\/) (\S+)\n/) ?? [];
    assert(file, `This block does not begin with its file's path:\n${code}`);
    if (language === "diff") applyDiff(join(folder, file), code);
    else writeFileSync(join(folder, file), code);
  }
}
