// The main thread's work for one long streamed reply in Chromium, beside useChat in the same run.
import assert from "node:assert";
import { inChromium, median as medianOf } from "./chromium.mjs";

const ROUNDS = 5;

const runs = { ours: [], useChat: [] };
await inChromium("streaming.html", async (open) => {
  for (let round = 0; round < ROUNDS; round++) {
    for (const chat of Object.keys(runs)) {
      const { page, work } = await open({ chat, messages: 500 });
      await page.evaluate("show()");
      const { ms } = await work("send()");
      await page.getByText("The end.").waitFor();
      runs[chat].push({ ms, ...(await page.evaluate("renders")) });
      await page.close();
    }
  }
});

const median = (chat, figure = ({ ms }) => ms) => medianOf(runs[chat].map(figure));
const most = (chat, count) => Math.max(...runs[chat].map((run) => run[count]));
console.table(
  Object.keys(runs).map((chat) => ({
    chat,
    "main thread ms": Math.round(median(chat)),
    ratio: Number((median(chat) / median("useChat")).toFixed(2)),
    "ms a frame": Number(median(chat, ({ ms, frames }) => ms / frames).toFixed(1)),
    "renders of earlier messages": most(chat, "earlierMessages"),
    ...(chat === "ours" && { "renders of hook users": most(chat, "hookUsers") }),
  })),
);

assert.equal(most("ours", "earlierMessages"), 0, "A reply must render no earlier message.");
assert.equal(most("ours", "hookUsers"), 0, "A reply must render no user of the hooks.");
