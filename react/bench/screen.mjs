// The cost of reading a page as text in Chromium, beside @page-agent/page-controller in the same run.
import assert from "node:assert";
import { inChromium, median } from "./chromium.mjs";

const ROUNDS = 5;
/** A page of this many elements fits our budget, so both readers give all of its controls. */
const UNCUT = 400;

await inChromium("screen.html", async (open) => {
  /** It is each page's first reading, as after a page load. */
  async function measure(reader, kind, elements) {
    const { page, work } = await open({ reader, kind, elements });
    await page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))),
    );
    const { result: text, ms } = await work("read()");
    await page.close();
    return { ms, text, controls: text.match(/\[\d+\]/g).length };
  }

  const { page } = await open({});
  const rows = [];
  for (const kind of await page.evaluate("kinds")) {
    const runs = { ours: [], peer: [], large: [] };
    for (let round = 0; round < ROUNDS; round++) {
      runs.ours.push((await measure("ours", kind, 5000)).ms);
      runs.peer.push((await measure("peer", kind, 5000)).ms);
      runs.large.push((await measure("ours", kind, 50_000)).ms);
    }
    const [ours, peer] = [await measure("ours", kind, UNCUT), await measure("peer", kind, UNCUT)];
    assert(!ours.text.includes("The page is cut"), "The small page must fit the budget.");
    const ratio = (one, other) => Number((one / other).toFixed(2));
    rows.push({
      kind,
      "ms at 5,000": Math.round(median(runs.ours)),
      "÷ peer": ratio(median(runs.ours), median(runs.peer)),
      "50,000 ÷ 5,000": ratio(median(runs.large), median(runs.ours)),
      "controls, ours and peer's": `${ours.controls}, ${peer.controls}`,
      "characters ÷ peer": ratio(ours.text.length, peer.text.length),
    });
  }
  console.table(rows);
});
