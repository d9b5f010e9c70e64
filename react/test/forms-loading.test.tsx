import { Fragment } from "react";
import { useForm } from "react-hook-form";
import { expect, test, vi } from "vitest";
import { usePilotForm } from "../src/index.js";
import { serve } from "./endpoint.js";
import { Action, open } from "./page.js";

function Contact() {
  usePilotForm(useForm({ defaultValues: { name: "" } }), { name: "contact" });
  return <Action />;
}

test("form code that fails to load costs only the form, and the next request tries again", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  vi.doMock("../src/forms/index.js", () => Promise.reject(new Error("Offline.")));
  const endpoint = serve();
  // Vitest gives the real module to an import that overlaps a mocked one, as StrictMode's second
  // mount or an early message would.
  const page = open(<Contact />, {}, Fragment);
  // React 18 logs errors of its own, so the wait is for this one.
  const report = [expect.stringContaining('the form "contact" did not load'), expect.any(Error)];
  await vi.waitFor(() => expect(logged).toHaveBeenCalledWith(...report), { timeout: 10_000 });
  await page.send();
  vi.doUnmock("../src/forms/index.js");
  await page.send();

  const [first, second] = endpoint.bodies.map(({ tools }) => Object.keys(tools));
  expect(first).toEqual(["inspect_context", "act"]);
  expect(second).toContain("submit_contact");
});

test("an action with the name of a form's tool is warned of, once the form has its tools", async () => {
  const warned = vi.spyOn(console, "warn").mockImplementation(() => {});
  serve();
  await open([<Action key="action" name="submit_contact" />, <Contact key="form" />]).send();
  expect(warned).toHaveBeenCalledWith(
    expect.stringContaining('"submit_contact" is registered twice'),
  );
});
