// The user in every task. They confirm what they are asked, and the whole database is checked afterwards.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test as base, signIn } from "../../tests/hosts/desk.js";

/** A turn that takes more is going in circles. */
const MOST = { questions: 4, calls: 10 };

type Fields = Record<string, unknown>;

interface Outcome {
  reply: string;
  /** For each record that differs, such as "ticket 3", the fields that do, or null if it is gone. */
  changes: Record<string, Fields | null>;
}

export const test = base.extend<{ ask: (path: string, text: string) => Promise<Outcome> }>({
  async ask({ page, chat, project, desk: _ }, use, { title }) {
    const { DESK_MODEL, ...keys } = process.env;
    if (!DESK_MODEL) throw new Error("Set DESK_MODEL, such as DESK_MODEL=ollama/smollm3.");
    // The project's own key and URL are those of a scripted provider.
    delete project.env.ANTHROPIC_BASE_URL;
    for (const [name, value] of Object.entries(keys))
      if (/_(API_KEY|BASE_URL)$/.test(name)) project.env[name] = value as string;
    Object.assign(project.env, { DESK_MODEL, DJANGO_SETTINGS_MODULE: "evals.screen.settings" });
    const url = await project.serve("-m django runserver --noreload PORT");

    async function records(): Promise<Record<string, Fields>> {
      await project.run(..."-m django dumpdata tickets --skip-checks -o data.json".split(" "));
      const rows: { model: string; pk: number; fields: Fields }[] = JSON.parse(
        readFileSync(join(project.folder, "data.json"), "utf8"),
      );
      return Object.fromEntries(
        rows.map((it) => [`${it.model.split(".")[1]} ${it.pk}`, it.fields]),
      );
    }

    /** Between two page loads the chat is briefly idle, so the turn is over only once it stays so. */
    async function nextEvent(): Promise<"question" | "circles" | "end"> {
      for (let idle = 0; idle < 10; ) {
        await page.waitForTimeout(500);
        const look = Promise.all([
          chat.confirmation.isVisible(),
          chat.log.locator(".pilot-tool").count(),
          chat.button("Send").isVisible(),
        ]);
        const [isAsked, calls, isIdle] = await look.catch(() => [false, 0, false] as const);
        if (isAsked) return "question";
        if (calls > MOST.calls) return "circles";
        idle = isIdle ? idle + 1 : 0;
      }
      return "end";
    }

    await use(async (path, text) => {
      const before = await records();
      await signIn(page, url);
      await page.goto(url + path);
      await expect(chat.box.or(chat.button("Open assistant"))).toBeVisible();
      if (!(await chat.box.isVisible())) await chat.button("Open assistant").click();
      await chat.send(text);
      let questions = 0;
      let event = await nextEvent();
      for (; event === "question" && questions < MOST.questions; event = await nextEvent()) {
        await chat.answerable();
        await chat.confirmation.getByRole("button", { name: /^Confirm/ }).click();
        questions++;
      }
      console.log(`\n${title}: ${questions} questions\n${await chat.log.innerText()}`);
      expect(event).toBe("end");
      const reply = await chat.log.locator(".pilot-markdown").last().innerText({ timeout: 1000 });
      expect(reply, "The reply shows a call or the screen.").not.toMatch(
        /screen_|\[\d+\] \w+ "|\{"/,
      );
      return { reply, changes: changesBetween(before, await records()) };
    });
  },
});

function changesBetween(before: Record<string, Fields>, after: Record<string, Fields>) {
  const changes: Outcome["changes"] = {};
  for (const name of Object.keys({ ...before, ...after })) {
    const fields = Object.entries(after[name] ?? {}).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(before[name]?.[field]),
    );
    if (!after[name]) changes[name] = null;
    else if (fields[0]) changes[name] = Object.fromEntries(fields);
  }
  return changes;
}
