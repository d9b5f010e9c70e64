// The main flows in WebKit. Each test leaves a screenshot in test-results/ to look at.
import { expect } from "@playwright/test";
import { call, WAIT } from "../e2e/fixtures.js";
import { KEYS, test, type WebKit } from "./webkit.js";

const addHat = call("add_item", { item: "Hat" });
const remove = (item: string) => call("remove_item", { item });
const refund = call("refund_ticket", { ticket: 7, amount: 10 });
const stored = () => `/?surface=view&chats&user=traveller-${crypto.randomUUID()}`;

const packingList = (webkit: WebKit) => webkit.expect("list", "Packing list", "found.textContent");
const hasFocus = (webkit: WebKit, role: string, name: string) =>
  webkit.expect(role, name, "found === document.activeElement").toBe(true);

async function openAndSend(webkit: WebKit, address: string) {
  await webkit.open(address);
  if (!address.includes("surface=view")) await webkit.click("Open assistant");
  await webkit.send();
}

test("a reply streams as Markdown, and a browser tool runs once", async ({ webkit, model }) => {
  await model.will(["Take a **warm", WAIT, " coat**.", addHat]);
  await openAndSend(webkit, "/");
  await webkit.expect("strong", null, "found.textContent").toBe("warm");
  await model.release();
  await webkit.done();
  await webkit.expect("strong", null, "found.textContent").toBe("warm coat");
  await packingList(webkit).toBe("PassportSocksHat");
  expect(await model.results()).toEqual(['{"count":3}']);
});

test("Stop ends the model's request, and the chat goes on", async ({ webkit, model }) => {
  await model.will(["So far", WAIT]);
  await openAndSend(webkit, "/?surface=popup");
  await webkit.log.toContain("So far");
  await webkit.click("Stop");
  await expect.poll(async () => (await model.report()).abandoned).toBe(1);
  await webkit.send();
  await webkit.done();
  await webkit.log.toContain("So far");
});

test("the modal opens, asks and closes by keyboard alone", async ({ webkit, model }) => {
  await model.will([remove("Socks")]);
  await webkit.open("/?surface=modal");
  await webkit.expect("button", "Open assistant", "(found.focus(), true)").toBe(true);
  await webkit.press(KEYS.enter);
  await hasFocus(webkit, "textbox", "Message");
  await webkit.press(`Go${KEYS.enter}`);
  await webkit.expect("button", "Confirm", "true").toBe(true);
  while ((await webkit.run("return document.activeElement.textContent")) !== "Confirm") {
    await webkit.press(KEYS.shift + KEYS.tab, { together: true });
  }
  await webkit.press(KEYS.enter);
  await webkit.done();
  await hasFocus(webkit, "textbox", "Message");
  await webkit.press(KEYS.escape);
  await hasFocus(webkit, "button", "Open assistant");
  await packingList(webkit).toBe("Passport");
});

for (const [make, query] of [
  ["Native", ""],
  ["Radix", "modal"],
  ["MUI", ""],
] as const) {
  test(`a question works over a ${make} dialog ${query}`, async ({ webkit, model }, info) => {
    await model.will([WAIT, refund]);
    await openAndSend(webkit, `/desk.html?${query}`);
    await webkit.click(make);
    await webkit.click("Address", "textbox");
    await webkit.press("Bergen");
    await model.release();
    await webkit.expect("button", "Confirm", "true").toBe(true);
    await webkit.screenshot(info.outputPath("question.png"));
    await webkit.click("Confirm");
    await expect.poll(async () => (await model.report()).refunds).toEqual([7]);
    await hasFocus(webkit, "textbox", "Address");
    await webkit.expect("textbox", "Address", "found.value").toBe("Bergen");
  });
}

test("the model fills in a form, and submits it with consent", async ({ webkit, model }) => {
  const guests = [{ name: "Ada" }, { name: "Bo" }];
  const values = { email: "ada@example.com", address: { city: "Bergen" }, guests };
  await model.will([call("set_booking_fields", { values })], [call("submit_booking")]);
  await webkit.open("/#booking");
  await webkit.expect("textbox", "Email", "found.value").toBe("");
  await webkit.click("Open assistant");
  await webkit.send();
  await webkit.expect("textbox", "Guest 2", "found.value").toBe("Bo");
  await webkit.click("Confirm");
  await webkit.done();
  await webkit.expect("main", null, "found.textContent").toContain(JSON.stringify(values));
  expect((await model.results()).at(-1)).toMatch(/^{"submitted":true/);
});

test("a reload in mid-reply loses no word, and its call runs once", async ({ webkit, model }) => {
  await model.will(["One", WAIT, " two", addHat]);
  await openAndSend(webkit, stored());
  await webkit.log.toContain("One");
  await webkit.reload();
  await webkit.log.toContain("One");
  await model.release();
  await webkit.done();
  await webkit.log.toContain("One two");
  await packingList(webkit).toBe("PassportSocksHat");
  expect((await model.report()).prompts).toHaveLength(2);
});

test("two windows show one reply, and one answer does for both", async ({ webkit, model }) => {
  await model.will(["One", WAIT, " two", refund]);
  const address = stored();
  await openAndSend(webkit, address);
  await webkit.log.toContain("One");
  const closeWindow = await webkit.openWindow(address);
  await webkit.log.toContain("One");
  await model.release();
  await webkit.click("Confirm");
  await webkit.done();
  await closeWindow();
  await webkit.done();
  await webkit.log.toContain("One two");
  expect((await model.report()).refunds).toEqual([7]);
});

test("on a phone, a wide table scrolls and the page does not", async ({ webkit, model }) => {
  const row = (cell: string) => `|${`${cell}|`.repeat(8)}\n`;
  await model.will([row("Bergensbanen") + row("-") + row("08:25"), remove("Socks")]);
  await webkit.openOnPhone("/?surface=sidebar");
  await webkit.click("Open assistant");
  await webkit.send();
  await webkit.click("Confirm");
  await webkit.done();
  await webkit.expect("table", null, "found.scrollWidth").toBeGreaterThan(375);
  await webkit.expect("log", null, "found.scrollWidth - found.clientWidth").toBe(0);
  expect(await webkit.run("return document.documentElement.scrollWidth")).toBeLessThanOrEqual(375);
  await webkit.expect("button", "Send", "found.getBoundingClientRect().right").toBeLessThan(375);
});

test("the terms of an aligned formula stay in their order", async ({ webkit, model }) => {
  await model.will([String.raw`\[\begin{aligned} x + y &= z \end{aligned}\]`, "\n\nAll done."]);
  await openAndSend(webkit, "/");
  await webkit.done();
  const drawn = `[...found.querySelectorAll("mi, mo")]
    .sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
    .map((term) => term.textContent).join("")`;
  await webkit.expect("log", null, drawn).toBe("x+y=z");
});
