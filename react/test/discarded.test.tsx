import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { PilotChatView } from "../src/index.js";
import { gate, say, serve } from "./endpoint.js";
import { open } from "./page.js";

test("text that the endpoint takes back leaves the chat, and earlier steps stay", async () => {
  const rejection = gate();
  const nextStep = [{ type: "finish-step" }, { type: "start-step" }] as const;
  const endpoint = serve([
    say("Looking."),
    ...nextStep,
    say("Rude."),
    rejection,
    { type: "data-pilot-discarded", data: {} },
    ...nextStep,
    say("Kind."),
  ]);
  const page = open(<PilotChatView />);
  void page.send();
  await screen.findByText("Rude.");

  rejection.open();

  await screen.findByText("Kind.");
  await page.reach("ready");
  expect(screen.getByRole("log").textContent).toContain("Looking.Kind.");
  expect(JSON.stringify(page.chat().messages)).not.toContain("Rude.");
  expect(endpoint.bodies[0]).toMatchObject({ discards: true });
});
