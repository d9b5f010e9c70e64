import { render, screen, waitFor } from "@testing-library/react";
import { lazy, Suspense, startTransition, useEffect, useState } from "react";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import {
  type ConfirmProps,
  PilotChatView,
  type RenderAndWaitProps,
  usePilotInstructions,
  usePilotState,
} from "../src/index.js";
import { approval, call, gate, pause, say, serve } from "./endpoint.js";
import { Action, click, open, user } from "./page.js";

const DECLINED = { ok: false, reason: "User declined." };
const UNMOUNTED = { ok: false, reason: "Action unmounted." };

function State({ name = "note", value }: { name?: string; value: unknown }) {
  usePilotState({ name, description: "A note.", value, schema: z.unknown() });
  return null;
}

function Instructions({ text }: { text: string }) {
  usePilotInstructions(text);
  return null;
}

function Name() {
  const [value, setValue] = useState("Ada");
  usePilotState({ name: "name", description: "The name.", value, schema: z.string(), setValue });
  return <output>{value}</output>;
}

function silenceWarnings() {
  return vi.spyOn(console, "warn").mockImplementation(() => {});
}

describe("usePilotState", () => {
  test("shows the model the newest value, and no way to change it", async () => {
    const endpoint = serve();
    const page = open(<State value="old" />);
    page.show(<State value={{ big: 1n }} />);
    await page.send();
    const [body] = endpoint.bodies;
    expect(body?.context).toEqual({ note: { description: "A note.", value: { big: "1" } } });
    expect(Object.keys(body?.tools ?? {})).toEqual(["inspect_context"]);
  });

  test.each(["Asia/Tokyo", "America/Chicago"])("shows a day as that day in %s", async (zone) => {
    vi.stubEnv("TZ", zone);
    onTestFinished(() => void vi.unstubAllEnvs());
    const endpoint = serve([call("inspect_context", { filter: "states" }), call("act")]);
    const moment = "2026-03-05T14:30:00.000Z";
    const dates = [new Date(2026, 2, 5), new Date(moment), new Date(Number.NaN)];
    await open([<State key="s" value={dates} />, <Action key="a" handler={() => dates} />]).send();
    const value = ["2026-03-05T00:00:00", moment, null];
    expect(endpoint.bodies[0]?.context.note?.value).toEqual(value);
    expect(endpoint.results()).toMatchObject([{ states: [{ value }] }, value]);
    // A renderer reads the result too.
    expect(new Date(value[0] as string)).toEqual(dates[0]);
  });

  test("with setValue, shows before and after and then sends the new value", async () => {
    const endpoint = serve([call("update_name", "Grace")]);
    const turn = open(<Name />).send();
    const dialog = await screen.findByRole("group", { name: "Update name" });
    expect(dialog.querySelector("del")?.textContent).toBe("Ada");
    expect(dialog.querySelector("ins")?.textContent).toBe("Grace");
    await click("Confirm");
    await turn;
    expect(endpoint.results()).toEqual([{ ok: true }]);
    expect(endpoint.bodies[1]?.context.name?.value).toBe("Grace");
  });

  test("refuses a value that the schema does not take", async () => {
    const endpoint = serve([call("update_name", 7)]);
    await open(<Name />).send();
    expect(endpoint.results()[0]).toMatch(/^Invalid arguments/);
    expect(screen.getByRole("status").textContent).toBe("Ada");
  });
});

describe("current values", () => {
  test("the second call of a step sees the first one's effect", async () => {
    function Counter() {
      const [count, setCount] = useState(0);
      return (
        <>
          <State value={count} />
          <Action handler={() => setCount(count + 1)} />
        </>
      );
    }
    const endpoint = serve([call("act"), call("act"), call("act")]);
    await open(<Counter />).send();
    expect(endpoint.bodies[1]?.context.note?.value).toBe(3);
  });

  const Lazy = lazy(async () => {
    await pause();
    return { default: () => <Action name="pack" /> };
  });

  test.each(["packing", "redirect", "lazy"])(
    "the follow-up has the %s page's tools",
    async (to) => {
      function Router() {
        const [route, setRoute] = useState("home");
        useEffect(() => setRoute(route === "redirect" ? "packing" : route), [route]);
        return (
          <Suspense>
            {route === "home" && <Action handler={() => startTransition(() => setRoute(to))} />}
            {route === "packing" && <Action name="pack" />}
            {route === "lazy" && <Lazy />}
          </Suspense>
        );
      }
      const endpoint = serve([call("act")]);
      await open(<Router />).send();
      expect(Object.keys(endpoint.bodies[1]?.tools ?? {})).toEqual(["inspect_context", "pack"]);
      expect(endpoint.results()).toEqual([{ ok: true }]);
    },
  );

  test("an approved call runs the handler of the newest render", async () => {
    const endpoint = serve([call("act")]);
    const page = open(<Action mutating handler={() => "old"} />);
    const turn = page.send();
    await page.reach("waiting");
    page.show(<Action mutating handler={() => "new"} />);
    await click("Confirm");
    await turn;
    expect(endpoint.results()).toEqual(["new"]);
  });
});

describe("the confirmation", () => {
  test("asks about each call, and StrictMode runs none twice", async () => {
    const handler = vi.fn();
    const endpoint = serve([call("act", { n: 1 }), call("act", { n: 2 })]);
    const turn = open(<Action mutating handler={handler} />).send();
    await user.click(await screen.findByRole("checkbox", { name: "N 2" }));
    await click("Confirm (1)");
    await turn;
    expect(handler.mock.calls).toEqual([[{ n: 1 }]]);
    expect(endpoint.results()).toEqual([{ ok: true }, DECLINED]);
  });

  test("leaves the focus in the page", async () => {
    const endpoint = serve([call("act")]);
    const page = open([<Action key="act" mutating />, <input key="note" />]);
    await user.click(screen.getByRole("textbox"));
    const turn = page.send();
    await screen.findByRole("group");
    await user.keyboard("no{Enter}");
    expect(screen.getByRole("textbox")).toHaveProperty("value", "no");
    await click("Cancel");
    await turn;
    expect(endpoint.results()).toEqual([DECLINED]);
  });

  test("takes the app's words, and its nonce for the styles", async () => {
    const endpoint = serve([call("act")]);
    const page = open(<Action mutating />, { confirmLabels: { approve: "Ja" }, nonce: "abc" });
    const turn = page.send();
    await screen.findByRole("button", { name: "Cancel" });
    expect(document.querySelector("style")?.nonce).toBe("abc");
    await click("Ja");
    await turn;
    expect(endpoint.results()).toEqual(["done"]);
  });

  test("follows a change of mutating, both ways", async () => {
    const endpoint = serve([call("act")], [say("Fine")], [call("act")]);
    const page = open(<Action />);
    page.show(<Action mutating />);
    const turn = page.send();
    await click("Cancel");
    await turn;
    page.show(<Action />);
    await page.send();
    expect(endpoint.results()).toEqual([DECLINED, "done"]);
    expect(endpoint.bodies.map(({ tools }) => tools.act?.mutating)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test("can be the app's own, for actions and server tools alike", async () => {
    const renderConfirm = ({ name, approve }: ConfirmProps) => (
      <button type="button" onClick={approve}>
        Allow {name}
      </button>
    );
    const endpoint = serve([call("act"), approval("s", "refund", {})]);
    const turn = open(<Action mutating />, { renderConfirm }).send();
    await click("Allow act");
    await click("Allow refund");
    await turn;
    expect(endpoint.calls()).toMatchObject([{ output: "done" }, { approval: { approved: true } }]);
  });
});

describe("renderAndWait", () => {
  const ask = ({ respond, cancel }: RenderAndWaitProps<unknown>) => (
    <>
      <button type="button" onClick={() => respond({ seat: "12A" })}>
        Pick
      </button>
      <button type="button" onClick={cancel}>
        Skip
      </button>
    </>
  );

  test.each([
    ["with", <PilotChatView key="chat" />],
    ["without", null],
  ])("takes the user's answer %s a chat on the page", async (_, chat) => {
    const endpoint = serve([call("act")], [call("act")]);
    const turn = open([<Action key="action" renderAndWait={ask} />, chat]).send();
    await click("Pick");
    await waitFor(() => expect(endpoint.bodies).toHaveLength(2));
    await click("Skip");
    await turn;
    expect(endpoint.results()).toEqual([{ seat: "12A" }, { ok: false, reason: "User cancelled." }]);
  });

  test("closes on Stop", async () => {
    serve([call("act")]);
    const page = open(<Action renderAndWait={ask} />);
    void page.send();
    await screen.findByText("Pick");
    page.chat().stop();
    await page.reach("ready");
    expect(screen.queryByText("Pick")).toBeNull();
  });

  test("fails its call, and not the page, when it throws", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const crash = () => {
      throw new Error("No such seat.");
    };
    const endpoint = serve([call("act")]);
    await open([<Action key="a" renderAndWait={crash} />, <Name key="b" />]).send();
    expect(endpoint.results()).toEqual(["No such seat."]);
    expect(screen.getByRole("status").textContent).toBe("Ada");
  });

  test.each([{ renderAndWait: ask }, { mutating: true }])(
    "unmounting settles a waiting call: %#",
    async (props) => {
      const endpoint = serve([call("act")]);
      const page = open(<Action {...props} />);
      const turn = page.send();
      await page.reach("waiting");
      page.show(null);
      await turn;
      expect(endpoint.results()).toEqual([UNMOUNTED]);
      expect(screen.queryByRole("button")).toBeNull();
    },
  );
});

describe("names", () => {
  const older = <Action key="older" handler={() => "older"} />;
  const newer = <Action key="newer" handler={() => "newer"} />;

  test("the newer of two wins, with a warning, until it unmounts", async () => {
    const warned = silenceWarnings();
    const endpoint = serve([call("act")], [say("Fine")], [call("act")]);
    const page = open([older]);
    expect(warned).not.toHaveBeenCalled();
    page.show([older, newer]);
    expect(warned.mock.calls[0]?.[0]).toContain('"act" is registered twice');
    await page.send();
    page.show([older]);
    await page.send();
    expect(endpoint.results()).toEqual(["newer", "older"]);
  });

  test("an older state comes back too", async () => {
    silenceWarnings();
    const endpoint = serve();
    const page = open([<State key="a" value="older" />, <State key="b" value="newer" />]);
    await page.send();
    page.show([<State key="a" value="older" />]);
    await page.send();
    expect(endpoint.bodies.map(({ context }) => context.note?.value)).toEqual(["newer", "older"]);
  });

  test("a namesake cannot take over an approval", async () => {
    silenceWarnings();
    const endpoint = serve([call("act")]);
    const asking = <Action key="older" mutating handler={() => "older"} />;
    const page = open([asking]);
    const turn = page.send();
    await page.reach("waiting");
    page.show([asking, newer]);
    await click("Confirm");
    await turn;
    expect(endpoint.results()).toEqual(["older"]);
  });

  test("a renamed action loses its old name", async () => {
    const endpoint = serve([call("act")]);
    const page = open(<Action />);
    page.show(<Action name="other" />);
    await page.send();
    expect(endpoint.results()).toEqual([UNMOUNTED]);
  });

  test("a hook outside <Pilot> warns", () => {
    const warned = silenceWarnings();
    render(<Action />);
    expect(warned.mock.calls[0]?.[0]).toContain("outside <Pilot>");
  });
});

test("instructions keep their order through a change, and leave with their component", async () => {
  const endpoint = serve();
  const all = (...texts: string[]) =>
    Object.entries(texts).map(([key, text]) => <Instructions key={key} text={text} />);
  const page = open(all("One", "", "Two", "Three"));
  page.show(all("Uno", "", "Two"));
  await page.send();
  expect(endpoint.bodies[0]?.instructions).toEqual(["Uno", "Two"]);
});

test("inspect_context lists the page, cuts long values and takes a filter", async () => {
  const endpoint = serve([call("inspect_context"), call("inspect_context", { filter: "forms" })]);
  await open(
    <>
      <State value={"x".repeat(2000)} />
      <Action mutating />
      <Instructions text="Be brief." />
    </>,
  ).send();
  expect(endpoint.results()).toEqual([
    {
      states: [{ name: "note", description: "A note.", value: "x".repeat(1024), truncated: true }],
      actions: [{ name: "act", description: "Does it.", mutating: true, hasRenderAndWait: false }],
      forms: [],
      instructions: ["Be brief."],
    },
    { forms: [] },
  ]);
});

test("unmounting <Pilot> ends its request", async () => {
  const endpoint = serve([gate()]);
  const page = open(null);
  const turn = page.send();
  await waitFor(() => expect(endpoint.requests).toHaveLength(1));
  page.unmount();
  await turn;
  expect(endpoint.requests[0]?.signal?.aborted).toBe(true);
});
