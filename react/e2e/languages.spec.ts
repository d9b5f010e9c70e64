// With every label replaced, no state of the chat shows a Latin letter. The app's own words are Hebrew too.

import type { PilotLabels } from "@agentickit-pai/react";
import { expect, type Page } from "@playwright/test";
import { chatLabels } from "../src/labels/chat.js";
import { valueLabels } from "../src/labels/values.js";
import { violations } from "./axe.js";
import { call, test, WAIT } from "./fixtures.js";

const hebrew = (latin: string) =>
  `«${latin.toLowerCase().replace(/[a-z]/g, (it) => String.fromCharCode(it.charCodeAt(0) + 0x56f))}»`;
const translated = (keys: string) =>
  Object.fromEntries(keys.split(" ").map((key) => [key, hebrew(key)]));

const english = { ...chatLabels, ...valueLabels };
const labels: PilotLabels = {
  ...Object.fromEntries(
    Object.entries(english).map(([key, text]) => [
      key,
      [hebrew(key), ...(text.match(/\{\w+\}/g) ?? [])].join(" "),
    ]),
  ),
  locale: "he",
  errors: translated("other connection provider invalid_edit"),
  notices: translated("out_of_steps no_answer"),
  confirm: translated("approve cancel sayWhy reason decline position more fold unfold"),
  names: translated(
    "give_voucher to amount byPost update_queue pick_desk desk print_ticket hasPaper refund_ticket ticket search_trains destination notes",
  ),
  descriptions: translated("give_voucher update_queue refund_ticket"),
};
// The page's own data and buttons, and a request's id.
const NOT_OURS = /\b(Ann|Bo|Walk-in|North|[0-9a-f]{16})\b/g;

/** Opens the desk, and from then on collects all that the chat shows or says to a screen reader. */
async function openDesk(page: Page, query: string) {
  const shown = new Set<string>();
  await page.exposeFunction("onShown", (texts: string[]) => texts.map((text) => shown.add(text)));
  await page.addInitScript((labels) => {
    Object.assign(window, { labels });
    const all = "//*[contains(@class, 'pilot')]/descendant-or-self::*[not(self::style)]";
    const path = ["text()", "@aria-label", "@title", "@placeholder", "@alt"].map(
      (it) => `${all}/${it}`,
    );
    new MutationObserver(() => {
      if (document.dir !== "rtl") document.dir = "rtl";
      const found = document.evaluate(path.join("|"), document, null, 7);
      const texts = Array.from(
        { length: found.snapshotLength },
        (_, at) => found.snapshotItem(at)?.nodeValue,
      );
      (window as unknown as { onShown(texts: unknown): void }).onShown(texts);
    }).observe(document, { childList: true, characterData: true, attributes: true, subtree: true });
  }, labels);
  await page.goto(`/desk.html?user=traveller-${crypto.randomUUID()}&${query}`);

  const button = (key: string) => page.getByRole("button", { name: hebrew(key) }).last();
  const box = page.getByRole("textbox", { name: hebrew("input") });
  const sees = (...keys: string[]) =>
    expect.poll(() => keys.filter((key) => ![...shown].join().includes(hebrew(key)))).toEqual([]);
  return {
    button,
    sees,
    click: async (...keys: string[]) => {
      for (const key of keys) await button(key).click();
    },
    async send(text = "שלום") {
      await box.fill(text);
      await box.press("Enter");
    },
    rests: () => expect(button("stopButton")).toBeHidden(),
    inLatin: () => [...shown].filter((text) => /[a-z]/i.test(text.replace(NOT_OURS, ""))),
  };
}

test("calls, questions and changes", async ({ page, chat: _, model }, info) => {
  const notes = ["", [], {}, null, false];
  await model.will(
    [{ think: "רגע" }, call("search_trains", { destination: "חיפה" })],
    [call("print_ticket", { notes })],
    [
      call("print_ticket", { hasPaper: true, notes }),
      call("give_voucher", { to: "דנה", amount: 5, byPost: true }),
      call("give_voucher", { to: "דן", amount: 5 }),
      call("update_queue", { value: ["Bo", "Ann", "רות"] }),
      call("update_queue", { value: ["Bo", "רותי"] }),
      call("pick_desk"),
    ],
    [call("refund_ticket", { ticket: 7, amount: 40 })],
    ["## רכבות\n\n- אחת **מהירה**\n- שתיים\n\n```\n1 + 1\n```"],
  );
  const desk = await openDesk(page, "chats");
  await desk.click("openButton");
  await desk.send();
  await desk.sees("toolRunning");
  await model.release();
  await page.getByLabel(hebrew("amount")).fill("6");
  await desk.click("approve", "sayWhy");
  await page.getByLabel(hebrew("reason")).fill("לא");
  await desk.click("decline", "approve");
  await desk.sees("rowMoved", "removed");
  await page.screenshot({ path: info.outputPath("question.png") });
  await desk.click("approve");
  await desk.button("undoButton").waitFor();
  await page.getByRole("button", { name: "North" }).click();
  // The next question floats.
  await desk.click("closeButton");
  await page.getByLabel(hebrew("amount")).fill("5000");
  await desk.click("approve");
  await desk.sees("invalid_edit");
  await desk.click("cancel", "openButton", "undoButton");
  await desk.rests();
  await page.screenshot({ path: info.outputPath("reply.png") });
  expect(await violations(page)).toEqual([]);

  await desk.sees(
    ..."reasoning toolMistyped toolFailed toolError toolQueued toolWaiting toolDone".split(" "),
    ..."toolDeclined toolApproved toolEdited toolFeedback toolChosen undone position".split(" "),
    ..."yes no valueNone valueEmpty valueEmptyList valueNoFields added rowPlace copyButton".split(
      " ",
    ),
  );
  // The server tool's own report.
  expect(desk.inLatin()).toEqual(["Asking 2 of 5 operators"]);
});

test("messages, errors, notices and the list of chats", async ({ page, chat: _, model }) => {
  await model.will(
    [{ fail: 401 }],
    [{ fail: 401 }],
    ["אחת ", WAIT],
    ["שתיים"],
    ["שלוש"],
    [call("print_ticket")],
  );
  const desk = await openDesk(page, "chats&surface=view&limit=steps");
  await desk.send();
  await desk.sees("provider");
  await page.reload();
  await desk.click("retryButton");
  await desk.button("retryButton").waitFor();
  const file = {
    name: "קובץ",
    mimeType: "application/zip",
    buffer: Buffer.from([0, 1, 2, 0, 255]),
  };
  await page.locator("input[type=file]").setInputFiles(file);
  await desk.button("removeButton").waitFor();
  await desk.send();
  await desk.sees("attachmentLeftOut");
  await page.getByText("אחת").waitFor();
  await desk.send("עוד");
  await desk.click("stopButton");
  await page.getByText("שתיים").waitFor();
  await desk.click("regenerateButton", "previousVersionButton", "rateDownButton");
  await page.getByLabel(hebrew("commentInput")).fill("לא טוב");
  await desk.click("commentButton", "editButton", "cancelButton");
  await desk.send();
  await desk.sees("out_of_steps");
  await desk.click("chats", "renameChatButton", "cancelButton", "deleteChatButton", "deleteButton");

  await desk.sees(..."emptyState thinking queued version commentSent editInput noChats".split(" "));
  expect(desk.inLatin()).toEqual([]);
});

test("a lost connection, a proxy's error and a spent budget", async ({ page, chat: _, model }) => {
  await model.will(["אחת"]);
  const desk = await openDesk(page, "surface=view&limit=budget");
  let turns = 0;
  await page.route("**/api/pilot", (route) => {
    if (route.request().postDataJSON().op || ++turns > 2) return route.fallback();
    return turns === 1 ? route.abort() : route.fulfill({ status: 502 });
  });
  await desk.send();
  await desk.click("retryButton");
  await desk.sees("connection", "other");
  await desk.click("retryButton");
  await page.getByText("אחת").waitFor();
  await desk.send();

  await desk.sees("limitReached");
  expect(desk.inLatin()).toEqual([]);
});
