import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";

const here = import.meta.dirname;
const python = process.env.PYTHON ?? join(here, "../../.venv/bin/python");

/** Builds the test page from the built package, and serves it beside the real endpoint. */
export async function serveSite(use: (url: string) => Promise<void>): Promise<void> {
  const outDir = mkdtempSync(join(tmpdir(), "pilot-e2e-"));
  // StrictMode rehearses effects only in a development build.
  process.env.NODE_ENV = "development";
  await build({
    configFile: false,
    root: join(here, "page"),
    logLevel: "error",
    build: { outDir, minify: false },
  });
  const server = spawn(python, [join(here, "server.py"), outDir], {
    env: { ...process.env, PYDANTIC_AI_NO_BANNER: "1", PYDANTIC_AI_NO_VERSION_CHECK: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const port = await new Promise((resolve, reject) => {
      server.stdout.once("data", (line) => resolve(Number.parseInt(line, 10)));
      once(server, "exit").then(() => reject(new Error("The endpoint did not start.")), reject);
    });
    await use(`http://127.0.0.1:${port}`);
  } finally {
    server.kill();
    rmSync(outDir, { recursive: true });
  }
}
