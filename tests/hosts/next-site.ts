import assert from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { transformWithOxc } from "vite";
import type { Site } from "../../react/e2e/site.js";

const root = join(import.meta.dirname, "../..");
const NEXT = "node_modules/next/dist/bin/next";

/** The block of the guides that begins with the name of this file. */
function recipe(file: string): string {
  const blocks = ["nextjs.md", "appearance.md"].flatMap((guide) =>
    readFileSync(join(root, "docs/guides", guide), "utf8").split(/^```.*\n/m),
  );
  const block = blocks.find((code) => code.split(/\s/, 2)[1] === file);
  assert(block, `The guides have no ${file}.`);
  return block;
}

async function writeApp(folder: string): Promise<void> {
  cpSync(join(import.meta.dirname, "next"), folder, { recursive: true });
  for (const file of ["next.config.mjs", "app/assistant.jsx", "app/pilot.css"]) {
    writeFileSync(join(folder, file), recipe(file));
  }
  const pages = readFileSync(join(root, "react/e2e/page/routes/pages.tsx"), "utf8");
  // Next.js would install TypeScript for a .tsx file.
  const { code } = await transformWithOxc(pages, "pages.tsx", { jsx: "preserve" });
  writeFileSync(join(folder, "app/(assistant)/pages.jsx"), code);
  // What the manual says to do for an older theme.
  const triplets = recipe("app/pilot.css")
    .replace(/:root,\s+\.dark/, ".triplets")
    .replaceAll(/var\(--(?!radius).+\)/g, "hsl($&)");
  writeFileSync(join(folder, "app/triplets.css"), triplets);
}

/** Builds the app with the package's tarball, outside the checkout, and serves it in front of the endpoint. */
export async function serveNext(endpoint: Site, use: (site: Site) => Promise<void>): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), "pilot-next-"));
  const env = {
    ...process.env,
    BACKEND_URL: endpoint.url,
    NEXT_TELEMETRY_DISABLED: "1",
    NODE_ENV: "production",
  };
  const run = (command: string, ...words: string[]) =>
    execFileSync(command, words, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    await writeApp(cwd);
    const quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    const tarball = String(run("npm", "pack", join(root, "react"), ...quietly)).trim();
    run("npm", "install", "--prefer-offline", `./${tarball}`, ...quietly);
    run("node", NEXT, "build");

    const server = spawn("node", [NEXT, "start", "--hostname", "127.0.0.1", "--port", "0"], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(server, "exit");
    try {
      const url = await new Promise<string>((resolve, reject) => {
        server.stdout.on("data", (text) => {
          const [found] = String(text).match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
          if (found) resolve(found);
        });
        exited.then(() => reject(new Error("Next.js did not start.")), reject);
      });
      await use({ ...endpoint, url });
    } finally {
      server.kill("SIGKILL");
      await exited;
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
