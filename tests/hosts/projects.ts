// Fixtures for a Python project that runs as its user would run it, in a folder of the test's own.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { test as base, expect } from "@playwright/test";
import { Chat } from "../../react/e2e/fixtures.js";
import { Anthropic } from "./anthropic.js";

export const root = join(import.meta.dirname, "../..");

export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The URL of a port that nothing listens on. */
export async function freeUrl(): Promise<string> {
  const probe = createServer();
  const url = await listen(probe);
  await once(probe.close(), "close");
  return url;
}

export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), "pilot-project-"));
  readonly env: Record<string, string> = { PYDANTIC_AI_NO_VERSION_CHECK: "1" };
  cwd = this.folder;
  python = process.env.PYTHON ?? join(root, ".venv/bin/python");
  /** What its server has printed. */
  log = "";
  #server: ChildProcess | undefined;

  async run(...args: string[]) {
    await promisify(execFile)(this.python, args, { cwd: this.cwd, env: this.env });
  }

  /** Python's arguments hold the word PORT. Returns the server's URL. */
  async serve(command: string, at?: string): Promise<string> {
    const url = at ?? (await freeUrl());
    const args = command.replace("PORT", new URL(url).port).split(" ");
    // It gets a process group of its own, since reloaders and workers are its children.
    this.#server = spawn(this.python, args, { cwd: this.cwd, env: this.env, detached: true });
    for (const output of [this.#server.stdout, this.#server.stderr]) {
      output?.on("data", (text) => {
        this.log += text;
      });
    }
    await expect(() => fetch(url)).toPass({ intervals: [100], timeout: 60_000 });
    return url;
  }

  async stop() {
    if (this.#server?.pid && this.#server.exitCode === null) {
      process.kill(-this.#server.pid, "SIGKILL");
      await once(this.#server, "exit");
    }
    this.#server = undefined;
  }

  async end() {
    await this.stop();
    rmSync(this.folder, { recursive: true, maxRetries: 3 });
  }
}

export const test = base.extend<{ model: Anthropic; project: Project; chat: Chat }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: ({}, use) => use(new Anthropic()),
  async project({ model }, use) {
    const project = new Project();
    project.env.ANTHROPIC_API_KEY = "synthetic";
    project.env.ANTHROPIC_BASE_URL = await listen(model.server);
    await use(project);
    const { log } = project;
    await project.end();
    model.server.close().closeAllConnections();
    expect(log).not.toContain("Traceback");
  },
  // A violation of the Content Security Policy is an error in the console.
  async chat({ page }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      const isStatus = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isStatus) faults.push(message.text());
    });
    await use(new Chat(page));
    expect(faults).toEqual([]);
  },
});
