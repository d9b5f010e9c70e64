import { screen, waitFor } from "@testing-library/react";
import type { UIMessage } from "ai";
import { type ReactNode, useState } from "react";
import { afterEach, describe, expect, test } from "vitest";
import { z } from "zod";
import { OUTCOMES, type Outcome, sentenceOf } from "../src/core/outcomes.js";
import { PilotChatView, usePilotState } from "../src/index.js";
import { call, serve } from "./endpoint.js";
import { question } from "./form-page.js";
import { Action, click, open } from "./page.js";
import { asked, replied } from "./stored-endpoint.js";

const card = () => document.querySelector(".pilot-tool")?.textContent;
const beside = (app: ReactNode) => (
  <>
    {app}
    <PilotChatView />
  </>
);

function openWith(fields: object, app?: ReactNode) {
  const part = { type: "tool-pay", toolCallId: "c", input: { euros: 40 }, ...fields };
  open(beside(app), { initialMessages: [asked("u", "Pay"), replied("r", part)] });
}

const MAY_HAVE = "InterruptedEuros40It may have taken effect. Check before you ask again.";
const CARDS: Record<Exclude<Outcome, "done">, string> = {
  failed: "FailedEuros40This did not work.",
  crashed: "FailedEuros40This did not work.",
  declined: "DeclinedEuros40",
  cancelled: "CancelledEuros40It was cancelled before it started.",
  unmounted: "CancelledEuros40The part of the page that does this was closed first.",
  approval_missing: "CancelledEuros40You moved on without approving it.",
  not_run: "Not runEuros40It could not be started.",
  reply_failed: "Not runEuros40The reply broke off before it started.",
  approval_expired: "Not runEuros40The approval was no longer valid, so nothing ran this time.",
  interrupted: MAY_HAVE,
  unanswered: MAY_HAVE,
  approval_invalid: MAY_HAVE,
  approval_spent: "DoneEuros40",
};

test.each(Object.keys(OUTCOMES).filter((code) => code !== "done") as (keyof typeof CARDS)[])(
  "a call that ended as %s has its values, and says what became of it",
  (outcome) => {
    const resultProviderMetadata = { pilot: { outcome } };
    openWith({ state: "output-error", errorText: sentenceOf(outcome), resultProviderMetadata });
    expect(card()).toBe(`Pay${CARDS[outcome]}`);
  },
);

test("an input that version 6 of the AI SDK kept as `rawInput` is shown", () => {
  const resultProviderMetadata = { pilot: { outcome: "not_run" } };
  const mistake = { input: undefined, rawInput: { euros: "x" }, errorText: "Not a number." };
  openWith({ state: "output-error", ...mistake, resultProviderMetadata });
  expect(card()).toBe("PayNot runEurosxThe assistant made a mistake in asking for this.");
});

test("a question about an action that would not have asked says why it does", async () => {
  const waiting = { type: "dynamic-tool", toolName: "act", state: "input-available" };
  openWith({ ...waiting, callProviderMetadata: { pilot: { asked: true } } }, <Action />);
  await waitFor(() => expect(question()).toMatch(/^This was left waiting.*Does it\.Euros40/));
});

describe("a state update, after a reload", () => {
  let held: unknown;
  function State({ start }: { start: unknown }) {
    const [value, setValue] = useState(start);
    held = value;
    usePilotState({ name: "it", description: "", value, schema: z.any(), setValue });
    return null;
  }

  /** Resolves with what the card said, and a function that reloads the page with this value. */
  async function update(before: unknown, after: unknown) {
    serve([call("update_it", after)]);
    let saved: UIMessage[] = [];
    const page = open(beside(<State start={before} />), {
      onMessagesChange: (messages) => (saved = messages),
    });
    void page.send();
    await click("Confirm");
    await screen.findByText("Done.");
    await page.reach("ready");
    const live = card();
    page.unmount();
    const text = JSON.stringify(saved);
    const reload = (value: unknown) =>
      open(beside(<State start={value} />), { initialMessages: JSON.parse(text) });
    return { live, reload };
  }

  afterEach(() => history.replaceState(null, "", "/"));

  test("can be undone", async () => {
    const { live, reload } = await update({ a: 1, b: 1 }, { a: 2, b: 1 });
    reload({ b: 1, a: 2 });
    expect(card()).toBe(live);
    await click("Undo");
    await screen.findByText("Undone");
    expect(held).toEqual({ a: 1, b: 1 });
  });

  test("leaves alone what has changed since", async () => {
    (await update({ a: 1 }, { a: 2 })).reload({ a: 3 });
    await click("Undo");
    await screen.findByText(/What has changed since was left as it is/);
    expect(held).toEqual({ a: 3 });
  });

  test("has no Undo at another address, where the state may be another record's", async () => {
    const { live, reload } = await update({ a: 1 }, { a: 2 });
    history.replaceState(null, "", "/tickets/2");
    reload({ a: 2 });
    expect(`${card()}Undo`).toBe(live);
  });

  test("has no Undo if JSON cannot give the old value back", async () => {
    const { live, reload } = await update({ a: new Set([1]) }, { a: [2] });
    reload({ a: [2] });
    expect(`${card()}Undo`).toBe(live);
  });

  const rows = (name: string) => Array.from({ length: 600 }, (_, id) => ({ id, name }));

  test("still says what changed in a list that was too long to save", async () => {
    const after = rows("Tea").with(7, { id: 7, name: "Milk" });
    const { live, reload } = await update(rows("Tea"), after);
    reload(after);
    expect(live).toMatch(/Changed from Tea to Milk/);
    expect(`${card()}Undo`).toBe(live);
  });

  test("says so if even the changes were too many to save", async () => {
    const { live, reload } = await update(rows("Tea"), rows("Milk"));
    reload(rows("Milk"));
    expect(live).toMatch(/Changed from Tea to Milk/);
    expect(card()).toBe("Update itDoneThe details were too long to keep.You approved this.");
  });
});
