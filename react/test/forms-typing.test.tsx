// The user's typing is theirs, and their secrets stay on the page.
import { screen } from "@testing-library/react";
import { useState } from "react";
import { Controller } from "react-hook-form";
import { describe, expect, test, vi } from "vitest";
import { call } from "./endpoint.js";
import { type Form, fill, openForm, question, textOf } from "./form-page.js";
import { click, user } from "./page.js";

const type = (label: string, text: string) => user.type(screen.getByLabelText(label), text);

function contact({ register, watch, setValue }: Form) {
  return (
    <>
      <input aria-label="Name" {...register("name")} />
      <input aria-label="City" {...register("city")} />
      <input aria-label="Street" defaultValue="Main" {...register("street")} />
      <input
        aria-label="Note"
        value={watch("note")}
        onChange={(event) => setValue("note", event.target.value)}
      />
      <input aria-label="VIP" type="checkbox" {...register("vip")} />
      <input type="hidden" {...register("price")} />
    </>
  );
}

const blank = { name: "", city: "Oslo", note: "", vip: false, price: "10" };

describe("a fill", () => {
  test("does not ask about defaults, ticks, its own text, or the same text", async () => {
    const page = openForm(contact, blank);
    await user.click(screen.getByLabelText("VIP"));
    await type("Note", "Hi");
    const { asks } = await page.run(
      fill({ name: "Ada", city: "Bergen", street: "High", vip: false, note: "Hi" }),
      fill({ name: "Bo" }),
    );
    expect(asks).toBe(false);
    expect(page.values()).toMatchObject({ name: "Bo", city: "Bergen", street: "High", vip: false });
  });

  test.each(["Name", "City", "Street", "Note"])(
    "asks about what was typed in %s",
    async (label) => {
      const page = openForm(contact, blank);
      const field = label.toLowerCase();
      await page.run(fill({ [field]: "Ad" }));
      await type(label, "a");
      // Writing the same text does not make it the model's.
      const { asks, turn } = await page.run(fill({ [field]: "Ada" }), fill({ [field]: "Bo" }));
      expect([asks, question()]).toEqual([
        true,
        expect.stringContaining(`${label} Changed from Ada to Bo`),
      ]);
      await click("Cancel");
      await turn;
      expect(textOf(label)).toBe("Ada");
    },
  );

  test("asks about an input that the user cannot see", async () => {
    const { asks } = await openForm(contact, blank).run(fill({ price: "1" }));
    expect([asks, question()]).toEqual([
      true,
      expect.stringContaining("Price Changed from 10 to 1"),
    ]);
  });

  test("does not overwrite typing that it unlocks without having asked", async () => {
    const page = openForm(
      ({ register, watch }) => (
        <>
          <input aria-label="Done" type="checkbox" {...register("done")} />
          <input aria-label="Name" readOnly={watch("done")} {...register("name")} />
        </>
      ),
      { done: false, name: "" },
    );
    await type("Name", "Ada");
    await user.click(screen.getByLabelText("Done"));
    const { result } = await page.run(fill({ done: false, name: "Bo" }));
    expect(result()).toMatchObject({ written: ["done"], skipped: ["name"] });
    expect(textOf("Name")).toBe("Ada");
  });
});

describe("Undo", () => {
  test("leaves a field that has changed since, and says so", async () => {
    await openForm(contact, blank).run(fill({ name: "Ad", city: "Bergen" }));
    await type("Name", "a");
    await click("Undo");
    await screen.findByText(/changed since/);
    expect([textOf("Name"), textOf("City")]).toEqual(["Ada", "Oslo"]);
  });

  test("brings back what a reset cleared", async () => {
    const page = openForm(contact, blank);
    await type("Name", "Ada");
    const { turn } = await page.run(call("reset_form"));
    expect(question()).toContain("Name Changed from Ada to (empty)");
    expect(question()).not.toMatch(/City|Street/);
    await click("Confirm");
    await turn;
    expect(textOf("Name")).toBe("");
    await click("Undo");
    await screen.findByText("Undone");
    expect(textOf("Name")).toBe("Ada");
  });

  test("claims nothing once the form has left the page", async () => {
    const page = openForm(contact, blank);
    await page.run(fill({ name: "Ada" }));
    page.leave();
    await click("Undo");
    await screen.findByText(/changed since/);
  });
});

describe("with showValues", () => {
  function Account({ form: { register, control } }: { form: Form }) {
    const [isShown, show] = useState(false);
    const validate = (value: string) => `"${value}" is too easy to guess.`;
    return (
      <>
        <input aria-label="Name" {...register("name")} />
        <input
          aria-label="Key"
          type={isShown ? "text" : "password"}
          {...register("key", { validate })}
        />
        <input aria-label="Show" type="checkbox" onChange={() => show(true)} />
        <Controller
          name="number"
          control={control}
          render={({ field }) => (
            <input
              aria-label="Number"
              autoComplete="billing cc-number"
              value={field.value}
              onChange={field.onChange}
            />
          )}
        />
        <input aria-label="Code" autoComplete="one-time-code" {...register("code")} />
        <input aria-label="Back of the card" {...register("cardCvc")} />
      </>
    );
  }
  const secrets = {
    Key: "hunter2",
    Number: "4242 4242",
    Code: "918273",
    "Back of the card": "7391",
  };
  const start = { name: "", key: "", number: "", code: "", cardCvc: "" };

  test("the model sees the values, and no secret by any route", async () => {
    const page = openForm((form) => <Account form={form} />, start, { showValues: true });
    expect((await page.run()).bodies[0]?.context.form?.value).toEqual(start);
    for (const [label, text] of Object.entries({ Name: "Ada", ...secrets }))
      await type(label, text);
    await user.click(screen.getByLabelText("Show"));
    const { bodies, turn, result } = await page.run(call("inspect_context"), call("submit_form"));
    expect(question()).toContain("NameAdaKey••••••Number••••••");
    await click("Confirm");
    await turn;

    const hidden = "(hidden)";
    expect(bodies[0]?.context.form?.value).toEqual({
      name: "Ada",
      key: hidden,
      number: hidden,
      code: hidden,
      cardCvc: hidden,
    });
    expect(result()).toEqual({ success: false, message: 'key: "••••••" is too easy to guess.' });
    for (const secret of Object.values(secrets))
      expect(JSON.stringify(bodies)).not.toContain(secret);
  });

  test("a password on an earlier step stays secret, and the rest of that step is shown", async () => {
    function Wizard({ form: { control } }: { form: Form }) {
      const [step, setStep] = useState(0);
      const input = (name: string, type: string) => (
        <Controller
          name={name}
          control={control}
          render={({ field }) => <input aria-label={name} type={type} {...field} />}
        />
      );
      return (
        <>
          {step === 1 && input("user", "text")}
          {step === 1 && input("key", "password")}
          {step === 2 && input("saved", "password")}
          <button type="button" onClick={() => setStep(step + 1)}>
            Next
          </button>
        </>
      );
    }
    const page = openForm(
      (form) => <Wizard form={form} />,
      { user: "", key: "", saved: "hunter1" },
      { showValues: true },
    );
    await vi.dynamicImportSettled();
    await click("Next");
    await user.type(await screen.findByLabelText("user"), "ada");
    await type("key", "hunter2");
    await click("Next");
    await screen.findByLabelText("saved");
    await click("Next");

    const { bodies } = await page.run();
    expect(bodies[0]?.context.form?.value).toEqual({
      user: "ada",
      key: "(hidden)",
      saved: "(hidden)",
    });
  });

  test("a secret that is replaced shows as a change, and can be brought back", async () => {
    const page = openForm((form) => <Account form={form} />, start);
    await type("Code", "918273");
    const { turn } = await page.run(fill({ code: "000000" }));
    expect(question()).toContain("Code Changed from •••••• to ••••••••");
    await click("Confirm");
    await turn;
    await click("Undo");
    await screen.findByText("Undone");
    expect(textOf("Code")).toBe("918273");
  });
});
