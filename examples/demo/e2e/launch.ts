import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "../../..");

export const PYTHON = join(ROOT, ".venv/bin/python");
export const SCRIPT = [join(ROOT, "scripts/demo")];
/** What the script runs once it has installed and built all. It starts in a fraction of the time. */
const SERVER = [PYTHON, "-m", "examples.demo", "--no-build"];

/** The environment of someone who has no provider's key. */
const KEYLESS = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/_(API_KEY|BASE_URL)$/.test(name)),
);

/** The folder of the SQLite files. */
export const DATA = mkdtempSync(join(tmpdir(), "demo-"));
process.on("exit", () => rmSync(DATA, { recursive: true, force: true }));

/** A server on a free loopback port. */
export async function serve(listener?: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, close: () => server.close() };
}

/** Runs the demo until it gives its URL. If it exits first, rejects with what it printed. */
export async function launch(args: string[], env: NodeJS.ProcessEnv = {}, command = SERVER) {
  // No test may find an Ollama that runs on this machine.
  const noOllama = await serve((request) => request.destroy());
  const [program = "", ...first] = command;
  const demo = spawn(program, [...first, "--port", "0", "--data", DATA, ...args], {
    cwd: ROOT,
    env: { ...KEYLESS, OLLAMA_BASE_URL: noOllama.url, PYDANTIC_AI_NO_VERSION_CHECK: "1", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const closed = once(demo, "close");
  let printed = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [demo.stdout, demo.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        printed += text;
        const address = /Open (\S+) /.exec(printed)?.[1];
        if (address) resolve(address);
      });
    }
    closed.then(([code]) => reject(new Error(`Exit ${code}:\n${printed}`)), reject);
  }).finally(noOllama.close);
  return {
    url,
    printed: () => printed,
    /** Presses Ctrl+C, and gives the exit code. */
    async stop() {
      demo.kill("SIGINT");
      return (await closed)[0];
    },
  };
}
