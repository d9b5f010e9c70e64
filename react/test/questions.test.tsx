import { screen, waitFor } from "@testing-library/react";
import type { FileUIPart, UIMessage } from "ai";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { PilotChatView } from "../src/index.js";
import { approval, call, envelope, gate, pause, say, serve } from "./endpoint.js";
import { Action, click, open, shows, user } from "./page.js";
import { asked, replied, toApprove } from "./stored-endpoint.js";

const file: FileUIPart = { type: "file", mediaType: "text/plain", url: "data:text/plain,x" };
const pick = <Action name="pick" renderAndWait={() => <p>Which?</p>} />;

describe("a message in place of an answer", () => {
  test("declines with its words, cancels the rest, and lets the turn go on", async () => {
    const handler = vi.fn();
    const endpoint = serve([call("act"), call("act"), approval("s", "refund", {}), call("act")]);
    const page = open(<Action mutating handler={handler} />);
    void page.send("A");
    await page.reach("waiting");
    await page.send("Not today");
    expect(endpoint.calls()).toMatchObject([
      { output: { ok: false, reason: "User declined.", feedback: "Not today" } },
      { output: { ok: false, reason: "User declined.", feedback: "Not today" } },
      { state: "approval-responded", approval: { approved: false, reason: "User cancelled." } },
      { output: { ok: false, reason: "User cancelled." } },
    ]);
    await shows(page, "A", "Done.");
    expect(handler).not.toHaveBeenCalled();
  });

  test("does not stop later questions from being asked", async () => {
    const endpoint = serve([call("act")], [call("act")]);
    const page = open(<Action mutating />);
    void page.send("A");
    await page.reach("waiting");
    const turn = page.send("The other one");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(2));
    await click("Confirm");
    await turn;
    expect(endpoint.results()[1]).toBe("done");
  });

  test("to an action's own prompt keeps the approval before it", async () => {
    const endpoint = serve([approval("s", "refund", {}), call("pick")]);
    const page = open(pick);
    void page.send("A");
    await click("Confirm");
    await screen.findByText("Which?");
    await page.send("The red one");
    expect(endpoint.calls()).toMatchObject([
      { approval: { approved: true } },
      { output: { reason: "User cancelled.", feedback: "The red one" } },
    ]);
  });

  test("waits with its files until an approval has run", async () => {
    const paid = { type: "tool-output-available", toolCallId: "s", output: "Paid" } as const;
    const endpoint = serve([approval("s", "refund", {}), call("pick")], [paid, say("Refunded")]);
    const page = open(pick);
    void page.send("A");
    await click("Confirm");
    await screen.findByText("Which?");
    await page.chat().sendMessage("See this", [file]);
    await shows(page, "A", "Refunded", "See this", "Done.");
    expect(endpoint.results()).toEqual(["Paid", { ok: false, reason: "User cancelled." }]);
  });
});

describe("a saved chat", () => {
  async function savedAtQuestion(): Promise<UIMessage[]> {
    let saved: UIMessage[] = [];
    serve([call("act", { n: 1 })]);
    const page = open(<Action mutating />, { onMessagesChange: (messages) => (saved = messages) });
    void page.send();
    await screen.findByRole("group");
    const text = JSON.stringify(saved);
    page.unmount();
    return JSON.parse(text);
  }

  test("asks again, though its action mounts late and is no longer mutating", async () => {
    const initialMessages = await savedAtQuestion();
    const endpoint = serve();
    const handler = vi.fn();
    const page = open(null, { initialMessages });
    await pause();
    page.show(<Action handler={handler} />);
    await screen.findByRole("group");
    expect([handler.mock.calls, endpoint.bodies]).toEqual([[], []]);
    await click("Confirm");
    await waitFor(() => expect(endpoint.results()).toEqual([{ ok: true }]));
    expect(endpoint.calls()[0]).not.toHaveProperty("callProviderMetadata");
  });

  test("sends nothing if its action no longer takes the input", async () => {
    const initialMessages = await savedAtQuestion();
    const endpoint = serve();
    const strict = <Action key="act" mutating parameters={z.object({ n: z.string() })} />;
    vi.useFakeTimers({ shouldAdvanceTime: true });
    open([strict, <PilotChatView key="chat" />], { initialMessages });
    // The page waits this long for another action of that name to mount.
    await vi.advanceTimersByTimeAsync(6000);
    await screen.findByText("Not run");
    expect(endpoint.bodies).toEqual([]);
  });

  test("says that an approved call with no result, before a newer message, may have run", async () => {
    const approved = {
      ...toApprove,
      state: "approval-responded",
      approval: { id: "a", approved: true },
    };
    const initialMessages = [asked("u", "Refund it"), replied("r", approved), asked("v", "Wait")];
    open(<PilotChatView />, { initialMessages });
    await screen.findByText("Interrupted");
    await screen.findByText(/It may have taken effect\. Check/);
  });

  test("does not ask again once the handler has started", async () => {
    let saved = "";
    let savedAtStart = "";
    serve([call("act")]);
    const handler = () => {
      savedAtStart = saved;
      return gate();
    };
    const first = open(<Action mutating handler={handler} />, {
      onMessagesChange: (messages) => (saved = JSON.stringify(messages)),
    });
    void first.send();
    await click("Confirm");
    await waitFor(() => expect(savedAtStart).not.toBe(""));
    first.unmount();
    const initialMessages = JSON.parse(savedAtStart);
    open([<Action key="act" mutating />, <PilotChatView key="chat" />], { initialMessages });
    await screen.findByText(/It may have taken effect/);
    expect(screen.queryByRole("button", { name: "Confirm" })).toBeNull();
  });
});

describe("an edit", () => {
  test("keeps the kind of each value, and sends only what changed", async () => {
    const handler = vi.fn();
    const input = { zip: "0150", count: 1, tags: ["a"], note: null, same: 3 };
    const endpoint = serve([call("act", input)]);
    const turn = open(<Action mutating editable={Object.keys(input)} handler={handler} />).send();
    for (const [label, text] of Object.entries({
      Zip: "5003",
      Count: "2.5",
      Tags: '["b"]',
      Note: "Ring first",
    })) {
      await user.clear(await screen.findByLabelText(label));
      await user.paste(text);
    }
    await click("Confirm");
    await turn;
    const edits = { zip: "5003", count: 2.5, tags: ["b"], note: "Ring first" };
    expect(handler.mock.calls).toEqual([[{ ...edits, same: 3 }]]);
    expect(endpoint.calls()[0]).toMatchObject({ input });
    expect(endpoint.calls()[0]).toHaveProperty("resultProviderMetadata.pilot.edits", edits);
  });

  test("is not blamed for a refusal that is about something else", async () => {
    serve([approval("s", "refund", {})], envelope(400, { message: "No such model." }));
    const page = open(null);
    void page.send();
    await click("Confirm");
    await page.reach("error");
    expect(screen.queryByRole("group")).toBeNull();
  });
});
