import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { launch, SCRIPT, serve } from "./launch.js";

const CLOUD = { name: "big:cloud", remote_host: "https://example.com", capabilities: ["tools"] };
const PLAIN = { name: "plain:latest", capabilities: ["completion"] };
const ABLE = { name: "able:3b", capabilities: ["completion", "tools"] };

/** An Ollama whose models reply with their own name. */
function ollamaWith(...models: (typeof PLAIN)[]) {
  return serve(async (request, response) => {
    if (request.url === "/api/tags") {
      const listed = models.map(({ capabilities, ...model }) => model);
      return response.end(JSON.stringify({ models: listed }));
    }
    if (request.url === "/api/ps") return response.end(JSON.stringify({ models: [] }));
    const { model } = (await json(request)) as { model: string };
    if (request.url === "/api/show") {
      return response.end(JSON.stringify(models.find(({ name }) => name === model)));
    }
    const choices = [{ index: 0, delta: { content: `I am ${model}.` }, finish_reason: "stop" }];
    const chunk = { id: "1", object: "chat.completion.chunk", created: 1, model, choices };
    response.setHeader("content-type", "text/event-stream");
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
}

/** What the demo prints as it starts. */
async function greeting(env: NodeJS.ProcessEnv) {
  const server = await launch([], env);
  await server.stop();
  return server.printed();
}

test("with no key, a running Ollama's local model that calls tools answers", async ({ page }) => {
  const ollama = await ollamaWith(CLOUD, PLAIN, ABLE);
  const server = await launch(["django"], { OLLAMA_BASE_URL: `${ollama.url}/v1` });
  try {
    await page.goto(server.url);
    await page.getByLabel("Username").fill("ada");
    await page.getByLabel("Password").fill("demo");
    await page.keyboard.press("Enter");
    await expect(page.getByText("Live, with ollama/able:3b.")).toBeVisible();
    await page.getByRole("textbox", { name: "Message" }).fill("Who are you?");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("log")).toContainText("I am able:3b.");
  } finally {
    await server.stop();
  }
});

test("a key comes before Ollama, and an Ollama with no fitting model gives a replay", async () => {
  const [able, unable] = await Promise.all([ollamaWith(ABLE), ollamaWith(CLOUD, PLAIN)]);
  const [withKey, without] = await Promise.all([
    // No page opens, so nothing is sent.
    greeting({ OLLAMA_BASE_URL: able.url, GROQ_API_KEY: "made-up" }),
    greeting({ OLLAMA_BASE_URL: unable.url }),
  ]);
  expect(withKey).toContain("Live, with groq/");
  expect(without).toMatch(/has no local model that can call tools.*Scripted replay/s);
});

test("a start that cannot work gives the way out", async () => {
  const { port } = await serve();
  const PATH = test.info().outputPath("bin");
  mkdirSync(PATH, { recursive: true });
  symlinkSync("/usr/bin/dirname", join(PATH, "dirname"));
  writeFileSync(join(PATH, "todo.db"), "This is not a database, though it is long enough for one.");
  await Promise.all([
    expect(launch(["--replay", "--data", PATH])).rejects.toThrow(/^Exit 1.*folder with --data/s),
    expect(launch(["django", "--model", "groq/llama"])).rejects.toThrow(
      /^Exit 1.*Set GROQ_API_KEY/s,
    ),
    expect(launch(["--model", "qwen3"])).rejects.toThrow(/^Exit 1.*provider\/name/s),
    expect(launch(["--port", `${port}`, "--replay"])).rejects.toThrow(
      `Cannot use port ${port}: Address already in use. Choose another with --port.`,
    ),
    expect(launch([], { PATH }, SCRIPT)).rejects.toThrow(/^Exit 1.*needs Node 20/s),
  ]);
});
