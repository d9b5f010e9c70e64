// The main thread's work to open a chat in Chromium, beside useChat in the same run.
import { inChromium, median } from "./chromium.mjs";

const ROUNDS = 5;

const rows = [];
await inChromium("streaming.html", async (open) => {
  for (const messages of [8, 1200]) {
    const runs = { ours: [], useChat: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const chat of Object.keys(runs)) {
        const { page, work } = await open({ chat, messages });
        runs[chat].push((await work("show()")).ms);
        await page.close();
      }
    }
    const [ours, peer] = [median(runs.ours), median(runs.useChat)];
    const ratio = Number((ours / peer).toFixed(2));
    rows.push({ messages, "ours, ms": Math.round(ours), "useChat, ms": Math.round(peer), ratio });
  }
});
console.table(rows);
