import { expect, mergeTests } from "@playwright/test";
import { Pages, STORED, test as withPages } from "../e2e/element-site.js";
import { call } from "../e2e/fixtures.js";
import { KEYS, test as withWebKit } from "./webkit.js";

const test = mergeTests(withWebKit, withPages);

test("<pilot-chat> has its styles under a strict policy, and its turn crosses a page load", async ({
  webkit,
  site,
  built: _,
  model,
}) => {
  const headers = JSON.stringify({ authorization: `Bearer traveller-${crypto.randomUUID()}` });
  const url = new Pages(site.pages).page(
    "home",
    `<pilot-chat ${STORED} headers='${headers}'></pilot-chat>`,
  );
  const inChat = (selector: string, expression: string) =>
    expect.poll(() =>
      webkit.run(`const root = document.querySelector("pilot-chat").shadowRoot;
        return root?.querySelector(${JSON.stringify(selector)})?.${expression}`),
    );

  await model.will([call("refund_ticket", { ticket: 7, amount: 10 })]);
  await webkit.open(url);
  await inChat(".pilot-launcher", "offsetWidth").toBe(52);
  await webkit.press(`${KEYS.tab}${KEYS.enter}Go${KEYS.enter}`);
  await inChat(".pilot-question", "textContent").toContain("Pay a ticket");
  await webkit.press("Draft");
  await webkit.open(`${url}?next`);
  await inChat("[role=log] .pilot-question", "textContent").toContain("Pay a ticket");
  await inChat(".pilot-composer textarea", "value").toBe("Draft");
  await inChat("dialog", "offsetWidth").toBe(400);
});
