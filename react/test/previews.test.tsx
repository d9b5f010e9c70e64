import { fireEvent, screen, waitFor } from "@testing-library/react";
import type { UIMessageChunk } from "ai";
import { useState } from "react";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { type ConfirmProps, PilotChatView, usePilotState } from "../src/index.js";
import { approval, call, gate, pause, serve } from "./endpoint.js";
import { question } from "./form-page.js";
import { Action, click, open, user } from "./page.js";

const asks = (text: RegExp) => waitFor(() => expect(question()).toMatch(text));

describe("an action's preview", () => {
  test("makes it ask, beside its input, and tells the model that it asks", async () => {
    const handler = vi.fn();
    const endpoint = serve([call("act", { seats: 2 })]);
    const turn = open(<Action preview={async () => ({ euros: 20 })} handler={handler} />).send();
    await asks(/PreviewEuros20Seats2/);
    expect([handler.mock.calls, endpoint.bodies[0]?.tools.act?.mutating]).toEqual([[], true]);
    await click("Confirm");
    await turn;
    expect(handler.mock.calls).toEqual([[{ seats: 2 }]]);
  });

  test("that differs on approval runs nothing, and asks again", async () => {
    const handler = vi.fn();
    let euros = 20;
    serve([call("act")]);
    const turn = open(<Action preview={() => ({ euros })} handler={handler} />).send();
    await asks(/Euros20/);
    euros = 30;
    await click("Confirm");
    await asks(/has changed, so it did not run.*Euros30/);
    expect(handler).not.toHaveBeenCalled();
    // It has arrived anew, so the second half of a double click falls through.
    expect(document.querySelector(".pilot-guard[inert]")).not.toBeNull();
    await click("Confirm");
    await turn;
    expect(handler).toHaveBeenCalledOnce();
  });

  test("is made once for the question and once on approval, and its keys may come in any order", async () => {
    const preview = vi.fn().mockReturnValueOnce({ a: 1, b: 2 }).mockReturnValue({ b: 2, a: 1 });
    const endpoint = serve([call("act")]);
    const turn = open(<Action preview={preview} />).send();
    await user.dblClick(await screen.findByRole("button", { name: "Confirm" }));
    await turn;
    expect([preview.mock.calls.length, endpoint.results()]).toEqual([2, ["done"]]);
  });

  test("is made again with the user's edits, which the next question keeps", async () => {
    const handler = vi.fn();
    const preview = (input: unknown) => ({ euros: (input as { seats: number }).seats * 10 });
    const endpoint = serve([call("act", { seats: 2 })]);
    const turn = open(<Action preview={preview} editable={["seats"]} handler={handler} />).send();
    await user.type(await screen.findByLabelText("Seats"), "1");
    await click("Confirm");
    await asks(/has changed.*Euros210/);
    await click("Confirm");
    await turn;
    expect(handler.mock.calls).toEqual([[{ seats: 21 }]]);
    expect(endpoint.calls()[0]).toHaveProperty("resultProviderMetadata.pilot.edits", { seats: 21 });
  });

  test.each([0, 1])("that throws after %i approvals fails the call, with the reason", async (n) => {
    const handler = vi.fn();
    let left = n;
    const preview = async () => (left-- > 0 ? "Fine" : Promise.reject(new Error("Sold out.")));
    const endpoint = serve([call("act")]);
    const turn = open(<Action preview={preview} handler={handler} />).send();
    if (n) await click("Confirm");
    await turn;
    expect([endpoint.results(), handler.mock.calls]).toEqual([["Sold out."], []]);
    expect(endpoint.calls()[0]).toHaveProperty("resultProviderMetadata.pilot.reason", "Sold out.");
  });

  describe.each([0, 1])("that is slow after %i approvals", (approvals) => {
    async function slowly() {
      const [handler, slow] = [vi.fn(), gate<string>()];
      const preview = vi.fn(() => (preview.mock.calls.length > approvals ? slow : "Same"));
      const endpoint = serve([call("act")]);
      const page = open(<Action preview={preview} handler={handler} />);
      const turn = page.send();
      if (approvals) await click("Confirm");
      await waitFor(() => expect(preview).toHaveBeenCalledTimes(approvals + 1));
      return { handler, slow, endpoint, page, turn };
    }

    test("neither asks nor runs after Stop", async () => {
      const { handler, slow, page } = await slowly();
      page.chat().stop();
      slow.open("Same");
      await pause();
      expect([question(), handler.mock.calls]).toEqual([undefined, []]);
      expect(page.chat().messages.at(-1)?.parts.at(-1)).toMatchObject({
        output: { reason: "User cancelled." },
      });
    });

    test("neither asks nor runs once its action has unmounted", async () => {
      const { handler, slow, page, endpoint, turn } = await slowly();
      page.show(null);
      slow.open("Same");
      await turn;
      expect(endpoint.results()).toEqual([{ ok: false, reason: "Action unmounted." }]);
      expect(handler).not.toHaveBeenCalled();
    });
  });

  test("may be any value", async () => {
    const loop: Record<string, unknown> = { big: 2n ** 60n, tags: new Set(["a"]), act() {} };
    loop.self = loop;
    const endpoint = serve([call("act"), call("quiet")]);
    const turn = open([
      <Action key="a" preview={() => loop} />,
      <Action key="q" name="quiet" preview={() => {}} />,
    ]).send();
    await asks(/1152921504606846976.*Tagsa.*\[Circular\]/);
    await click("Confirm");
    await asks(/^QuietDoes it\.2 of 2/);
    await click("Confirm");
    await turn;
    expect(endpoint.results()).toEqual(["done", "done"]);
  });
});

test("only a preview with `before` and `after` is a change, and never an input", async () => {
  serve([call("act", { before: "May", after: "June" })]);
  void open(<Action preview={() => ({ before: { n: 1 }, after: { n: 2 } })} />).send();
  await asks(/PreviewN Changed from 1 to 2BeforeMayAfterJune/);
});

test("a server tool's question shows its preview, and says when it has changed", async () => {
  function quoted(marks: object): UIMessageChunk[] {
    const [input, request] = approval("s", "refund", { order: 7 });
    return [{ ...input, providerMetadata: { pilot: marks } }, request] as UIMessageChunk[];
  }
  serve(quoted({ preview: { euros: 20 } }), quoted({ preview: { euros: 30 }, changed: true }));
  void open(null).send();
  await asks(/^RefundPreviewEuros20Order7/);
  await click("Confirm");
  await asks(/has changed.*Euros30/);
});

test.each([
  [0, "0"],
  [false, "No"],
  ["", "(empty)"],
  [[], "(empty list)"],
  [{}, "(no fields)"],
])("a server tool's preview of %j is on its question and its card", async (preview, words) => {
  const [input, request] = approval("s", "refund", {});
  serve([{ ...input, providerMetadata: { pilot: { preview } } }, request] as UIMessageChunk[], [
    { type: "tool-output-available", toolCallId: "s", output: "Paid" },
  ]);
  const boxes = () => [...document.querySelectorAll(".pilot-preview")].map((it) => it.textContent);
  const turn = open(<PilotChatView />).send();
  await screen.findByRole("button", { name: "Confirm" });
  expect(boxes()).toEqual([`Preview${words}`]);
  await click("Confirm");
  await turn;
  await screen.findByText("Done");
  expect(boxes()).toEqual([`Preview${words}`]);
});

describe("renderConfirm", () => {
  const renderConfirm = ({ preview, changed, approve }: ConfirmProps) => (
    <button type="button" onClick={approve}>
      {JSON.stringify([preview, changed])}
    </button>
  );

  test("gets the preview, and a double click does not approve the one that changed", async () => {
    const handler = vi.fn();
    const preview = vi.fn().mockReturnValueOnce(20).mockReturnValue(30);
    serve([call("act")]);
    const turn = open(<Action preview={preview} handler={handler} />, { renderConfirm }).send();
    await click("[20,false]");
    fireEvent.click(await screen.findByText("[30,true]"), { detail: 2 });
    await pause();
    expect(handler).not.toHaveBeenCalled();
    await click("[30,true]");
    await turn;
    expect(handler).toHaveBeenCalledOnce();
  });

  test("gets a state's change, which follows the page", async () => {
    function Counter() {
      const [value, setValue] = useState(1);
      usePilotState({ name: "n", description: "", value, schema: z.number(), setValue });
      return <input type="button" value="More" onClick={() => setValue(value + 1)} />;
    }
    serve([call("update_n", 9)]);
    void open(<Counter />, { renderConfirm }).send();
    await screen.findByText('[{"before":1,"after":9},false]');
    await click("More");
    await screen.findByText('[{"before":2,"after":9},false]');
  });
});
