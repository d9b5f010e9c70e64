// docs/tutorial.md, from an empty folder to its test. The commands, the code and the messages come from that page.
import { execFile } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { expect } from "@playwright/test";
import { type PreviewServer, preview } from "vite";
import { call } from "../../react/e2e/fixtures.js";
import { freeUrl, type Project, root, test } from "./projects.js";
import { edit, replaceOnce, type Step, steps, writeCode } from "./tutorial.js";

async function shell(script: string, cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)("bash", ["-ec", script], { cwd, env });
    // Playwright sets FORCE_COLOR, so commands colour even what goes to a pipe.
    return stripVTControlCharacters(stdout);
  } catch (error) {
    // The compiler and pytest explain a failure on standard output.
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(message + stdout);
  }
}

/** Runs the first commands. To save time, Python's packages are only resolved, and the checkout's own then run the app. */
async function install(commands: string, project: Project) {
  symlinkSync(root, join(project.folder, "agentickit-pai"));
  let script = commands;
  for (const [written, quicker] of Object.entries({
    "python3 -m venv": 'uv venv --python "$ROOT/.venv/bin/python"',
    "pip install": 'uv pip install --dry-run --constraints "$ROOT/constraints.txt" 2>&1',
    "npm create --yes vite@latest web --": '"$ROOT/node_modules/.bin/create-vite" web',
    "npm install && npm pack": "npm pack --ignore-scripts",
    // The clone is a link, so its parent is another folder.
    "--pack-destination ..": `--pack-destination "${project.folder}"`,
  })) {
    script = replaceOnce(script, written, quicker);
  }
  const printed = await shell(script, project.folder, {
    ...process.env,
    ROOT: root,
    PATH: `${process.env.PATH}:${join(root, ".tools/bin")}`,
    npm_config_audit: "false",
    npm_config_prefer_offline: "true",
  });
  for (const name of ["anthropic", "fastapi", "logfire", "pytest", "sqlalchemy", "vcrpy"]) {
    expect(printed).toContain(`+ ${name}==`);
  }
  project.cwd = join(project.folder, "bikes");
  project.python = join(root, ".venv/bin/python");
}

let site: PreviewServer | undefined;
test.afterEach(() => site?.close());

// The tag keeps it apart from the Next.js test, since npm 10 builds the package again whenever either packs it.
test(
  "the tutorial leads from an empty folder to a test that replays",
  { tag: "@wheels" },
  async ({ page, chat, model, project }, info) => {
    test.setTimeout(600_000);
    const endpoint = await freeUrl();
    const unread = [...steps];
    const bikes = page.getByText(/^\d\. \w+ bike, €\d+ a day$/);

    function step(title: string, tryIt: (step: Step) => Promise<void>) {
      const next = unread.shift() as Step;
      expect(next.section.split("\n")[0]).toContain(title);
      return test.step(title, () => tryIt(next));
    }

    /** Does what the two development servers do after an edit, but at a known time. The build also checks the types. */
    async function reload({ blocks }: Step) {
      const touches = (file: RegExp) => blocks.some(({ code }) => file.test(code));
      const web = join(project.cwd, "web");
      const restart = async () => {
        await project.stop();
        await project.serve("-m uvicorn main:app --port PORT", endpoint);
      };
      await Promise.all([
        touches(/^ ?# \w+\.py\n/) && restart(),
        touches(/^ ?\/\/ web\//) && shell("npm run build", web, process.env),
      ]);
      site ??= await preview({ root: web, preview: { host: "127.0.0.1", port: 0 } });
      await page.goto(site.resolvedUrls?.local[0] as string);
    }

    async function follow(step: Step) {
      writeCode(step, project.cwd);
      await reload(step);
      await expect(bikes).toHaveCount(3);
    }

    await step("A chat", async (step) => {
      const [setUp = "", server] = step.commands;
      await install(setUp, project);
      writeCode(step, project.cwd);
      edit(join(project.cwd, "web/vite.config.ts"), "http://127.0.0.1:8000", endpoint);
      expect(server).toContain("uvicorn main:app");
      project.env.PYTHONUNBUFFERED = "1";
      await reload(step);
      await chat.send(step.messages[0]);
      await chat.done();
    });

    await step("State", async (step) => {
      await follow(step);
      await chat.send(step.messages[0]);
      await chat.done();
      expect(model.prompts.at(-1)).toMatch(/City bike\W+euros_per_day\W+12.*cheapest/);
    });

    await step("An action", async (step) => {
      await follow(step);
      model.will(
        [call("highlight_bikes", { ids: [1, 9] })],
        [call("highlight_bikes", { ids: [1, 2] })],
      );
      await chat.send(step.messages[0]);
      await chat.done();
      expect(model.prompts.at(-1)).toContain("Bike 9 is not in the list.");
      await expect(page.locator("mark")).toHaveText([/^1\. City/, /^2\. City/]);
      await expect(chat.log).toContainText("Highlight bikes");
    });

    await step("A server tool", async (step) => {
      await follow(step);
      model.will(
        [call("rent_bike", { bike_id: 3, days: -2 })],
        [call("rent_bike", { bike_id: 9, days: 2 })],
        [call("rent_bike", { bike_id: 3, days: 2 })],
      );
      await chat.send(step.messages[0]);
      await chat.answerable();
      expect(model.prompts.at(-1)).toMatch(/greater than or equal to 1.*Bike 9 is not available/);
      await expect(chat.confirmation).toContainText("€60");
      await page.screenshot({ path: info.outputPath("approval.png") });
      await chat.button("Confirm").click();
      await chat.done();
      await expect(bikes).toHaveText([/City/, /City/]);

      model.will([call("rent_bike", { bike_id: 1, days: 3 })]);
      await chat.send(step.messages[1]);
      await chat.answerable();
      await chat.button("Cancel").click();
      await chat.done(2);
      await expect(chat.log).toContainText("Declined");
      await page.reload();
      await expect(bikes).toHaveCount(2);
    });

    await step("Stored chats", async (step) => {
      await follow(step);
      model.will([call("rent_bike", { bike_id: 2, days: 5 })]);
      await chat.send(step.messages[0]);
      await chat.answerable();
      await page.reload();
      await chat.answerable();
      await chat.button("Confirm").click();
      await chat.done();
      await expect(bikes).toHaveText([/^1\./, /^3\./]);
      await chat.button("Chats").click();
      await expect(page.getByRole("listitem").getByText(step.messages[0] as string)).toBeVisible();
      expect(existsSync(join(project.cwd, "chats.db"))).toBe(true);
    });

    await step("A trace", async (step) => {
      await follow(step);
      await chat.done();
      model.will([call("highlight_bikes", { ids: [1] })]);
      await chat.send(step.messages[0]);
      await chat.done(2);
      const shown = step.blocks.find((it) => it.language === "text")?.code as string;
      const inOrder = shown.trim().replaceAll(/\n */g, "\n.*? ");
      await expect.poll(() => project.log).toMatch(new RegExp(inOrder, "s"));
    });

    await step("A test", async (step) => {
      writeCode(step, project.cwd);
      await project.stop();
      const env = {
        ...project.env,
        PATH: `${join(root, ".venv/bin")}:${process.env.PATH}`,
        // A reader has none of these, and they are slow to import.
        PYTEST_ADDOPTS: "-pno:faker -pno:hypothesispytest -pno:inline_snapshot -pno:xdist",
      };
      const [record = "", ...rest] = (step.commands[0] as string).split("\n");

      model.will([call("rent_bike", { bike_id: 3, days: 2 })]);
      expect(await shell(record, project.cwd, env)).toContain("1 passed");
      model.server.close().closeAllConnections();
      expect(await shell(rest.join("\n"), project.cwd, env)).toContain("1 passed");
    });

    expect(unread).toEqual([]);
  },
);
