import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";

const here = import.meta.dirname;
const python = process.env.PYTHON ?? join(here, "../../.venv/bin/python");

export interface Site {
  url: string;
  /** Its files are served from the root. */
  pages: string;
  /** Kills the endpoint with no warning and, after `whileDown`, starts another on its port and its database. */
  crash(whileDown?: () => Promise<void>): Promise<void>;
}

/** Builds the test pages from the built package, and serves them beside the real endpoint. */
export async function serveSite(use: (site: Site) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "pilot-e2e-"));
  // StrictMode rehearses effects only in a development build.
  process.env.NODE_ENV = "development";
  const root = join(here, "page");
  const input = readdirSync(root).flatMap((file) =>
    file.endsWith(".html") ? join(root, file) : [],
  );
  await build({
    configFile: false,
    root,
    logLevel: "error",
    build: { outDir: join(folder, "page"), minify: false, rolldownOptions: { input } },
  });
  let server = startServer(folder, 0);
  try {
    const port = await server.port;
    await use({
      url: `http://127.0.0.1:${port}`,
      pages: join(folder, "page"),
      async crash(whileDown) {
        await server.kill();
        await whileDown?.();
        server = startServer(folder, port);
        await server.port;
      },
    });
  } finally {
    await server.kill();
    rmSync(folder, { recursive: true });
  }
}

function startServer(folder: string, port: number) {
  const server = spawn(python, [join(here, "server.py"), folder, String(port)], {
    env: { ...process.env, PYDANTIC_AI_NO_BANNER: "1", PYDANTIC_AI_NO_VERSION_CHECK: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  return {
    port: new Promise<number>((resolve, reject) => {
      server.stdout.once("data", (line) => resolve(Number.parseInt(line, 10)));
      exited.then(() => reject(new Error("The endpoint did not start.")), reject);
    }),
    async kill() {
      server.kill("SIGKILL");
      await exited;
    },
  };
}
