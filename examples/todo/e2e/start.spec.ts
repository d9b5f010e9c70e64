import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, test } from "@playwright/test";
import { KEYLESS, launch } from "./launch.js";

test("a provider's key makes it live", async ({ page }) => {
  // Nothing is sent: the page only loads.
  const site = await launch([], { ...KEYLESS, ANTHROPIC_API_KEY: "made-up" });
  try {
    await page.goto(site.url);
    await expect(page.getByText("Live, with anthropic/")).toBeVisible();
  } finally {
    await site.stop();
  }
});

test("a model with no key names the variable", async () => {
  await expect(launch(["--model", "groq/llama"])).rejects.toThrow(/^Exit 1.*Set GROQ_API_KEY/s);
});

test("a busy port is named, with the way out", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address() as AddressInfo;
  await expect(launch(["--port", `${port}`, "--model", "ollama/qwen3"])).rejects.toThrow(
    `Cannot use port ${port}: Address already in use. Choose another with --port.`,
  );
  other.close();
});
