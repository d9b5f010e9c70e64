import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const SCRIPT = join(import.meta.dirname, "../../../scripts/demo");

/** The environment of someone who has no provider's key. */
export const KEYLESS = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/_(API_KEY|BASE_URL)$/.test(name)),
);

/** Runs `scripts/demo` until it gives its address. If it exits first, rejects with what it printed. */
export async function launch(args: string[], env: NodeJS.ProcessEnv = KEYLESS) {
  const demo = spawn(SCRIPT, ["--port", "0", ...args], { env, stdio: ["ignore", "pipe", "pipe"] });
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
  });
  return {
    url,
    /** Presses Ctrl+C, and gives the exit code. */
    async stop() {
      demo.kill("SIGINT");
      return (await closed)[0];
    },
  };
}
