import { screen, waitFor } from "@testing-library/react";
import {
  Controller,
  type Resolver,
  type UseFormReturn,
  useFieldArray,
  useForm,
} from "react-hook-form";
import { describe, expect, test, vi } from "vitest";
import { type PilotFormOptions, usePilotForm } from "../src/index.js";
import { call, gate, pause, serve } from "./endpoint.js";
import { openForm, question } from "./form-page.js";
import { click, open, user } from "./page.js";

const blank = { email: "", vip: false, address: { city: "", zip: "000" }, items: [{ sku: "A" }] };
type Order = typeof blank;

interface Props extends PilotFormOptions {
  onValid?: (order: Order, form: UseFormReturn<Order>) => unknown;
  resolver?: Resolver<Order>;
}

function OrderForm({ onValid, resolver, confirm = { submit: false, reset: false } }: Props) {
  const form = useForm({ defaultValues: blank, resolver });
  usePilotForm(form, { name: "order", confirm });
  const rows = useFieldArray({ control: form.control, name: "items" });
  const submit = form.handleSubmit((order) => onValid?.(order, form));
  return (
    <form onSubmit={(event) => submit(event).catch(() => {})}>
      <input {...form.register("email", { pattern: { value: /@/, message: "Needs an @." } })} />
      <input type="checkbox" {...form.register("vip")} />
      <input {...form.register("address.city", { required: "Which city?" })} />
      {rows.fields.map((row, at) => (
        <input key={row.id} {...form.register(`items.${at}.sku`, { required: true })} />
      ))}
    </form>
  );
}

const shown = () => screen.getAllByRole<HTMLInputElement>("textbox").map(({ value }) => value);
const set = (field: string, value: unknown) => call("set_order_field", { field, value });
const setAll = (values: object) => call("set_order_fields", { values });
const SUBMITTED = { submitted: true, message: expect.stringContaining("not known") };
const submit = () => call("submit_order");

async function results(props: Props, ...calls: ReturnType<typeof call>[]) {
  const endpoint = serve(calls);
  await open(<OrderForm {...props} />).send();
  return endpoint.results();
}

describe("filling in", () => {
  test("offers four tools, with the fields that exist now", async () => {
    const endpoint = serve([set("items", [{ sku: "A" }, { sku: "B" }])]);
    await open(<OrderForm confirm={{}} />).send();
    const [before, after] = endpoint.bodies.map(({ tools }) => tools);
    expect(before).toMatchObject({
      set_order_fields: { mutating: false },
      submit_order: { mutating: true },
      reset_order: { mutating: true },
    });
    expect(before?.set_order_field?.description).toContain(
      "Available fields: email, vip, address.city, address.zip, items, items.0.sku.",
    );
    expect(JSON.stringify(after?.set_order_field?.inputSchema)).toContain('"items.1.sku"');
  });

  test("reports a field's validation message", async () => {
    expect(await results({}, set("email", "ada"), set("email", "ada@example.com"))).toEqual([
      { ok: false, field: "email", message: "Needs an @." },
      { ok: true, field: "email" },
    ]);
  });

  test("writes nested fields and field arrays, and submits them", async () => {
    const onValid = vi.fn();
    const items = [{ sku: "X" }, { sku: "Y" }];
    const filled = setAll({ address: { city: "Oslo" }, items });
    expect(await results({ onValid }, filled, set("items.1.sku", "Z"), submit())).toEqual([
      { ok: true, written: ["address.city", "items"], skipped: [] },
      { ok: true, field: "items.1.sku" },
      SUBMITTED,
    ]);
    expect(shown()).toEqual(["", "Oslo", "X", "Z"]);
    expect(onValid.mock.calls[0]?.[0]).toMatchObject({
      address: { city: "Oslo", zip: "000" },
      items: [{ sku: "X" }, { sku: "Z" }],
    });
  });

  test("removes rows", async () => {
    await results({}, set("items", [{ sku: "X" }, { sku: "Y" }]), set("items", [{ sku: "Y" }]));
    expect(shown()).toEqual(["", "", "Y"]);
  });

  test("skips what the form does not have or would misread, and says why", async () => {
    const values = { emial: "a", vip: "maybe", items: "A", "address.city": "Oslo" };
    expect(await results({}, setAll(values))).toEqual([
      {
        ok: false,
        written: ["address.city"],
        skipped: ["emial", "vip", "items"],
        errors: {
          emial:
            "The form has no such field to fill in. Use: email, vip, address.city, address.zip, items, items.0.sku.",
          vip: "Expected true or false, without quotes.",
          items: "Expected a list.",
        },
      },
    ]);
  });

  test("is undone by reset", async () => {
    expect(await results({}, set("email", "a@b"), call("reset_order"))).toContainEqual({
      ok: true,
    });
    expect(shown()).toEqual(["", "", "A"]);
  });
});

describe("submitting", () => {
  const fill = () => set("address.city", "Oslo");

  test("an invalid form fails with its messages", async () => {
    const onValid = vi.fn();
    const [, result] = await results({ onValid }, set("items.0.sku", ""), submit());
    expect(result).toMatchObject({ success: false });
    expect(JSON.stringify(result)).toContain("address.city: Which city?");
    expect(JSON.stringify(result)).toContain("items.0.sku: Fails the");
    expect(onValid).not.toHaveBeenCalled();
  });

  test("a resolver's messages count too", async () => {
    const resolver = () => ({ values: {}, errors: { email: { type: "x", message: "Taken." } } });
    expect(await results({ resolver }, submit())).toEqual([
      { success: false, message: "email: Taken." },
    ]);
  });

  test("a form that was invalid succeeds once it is corrected", async () => {
    expect(await results({}, submit(), fill(), submit())).toMatchObject([
      { success: false },
      { ok: true },
      SUBMITTED,
    ]);
  });

  test.each<[string, Props["onValid"], object]>([
    ["resets the form", (_, form) => form.reset(), SUBMITTED],
    ["waits for its work", () => pause(), { success: true }],
    [
      "waits, and resets the form",
      (_, form) => pause().then(() => form.reset()),
      { success: true },
    ],
    [
      "throws",
      () => Promise.reject(new Error("500")),
      { success: false, message: "The form's submit handler failed." },
    ],
    [
      "sets an error",
      (_, form) => form.setError("root.server", { message: "Sold out." }),
      { success: false, message: "root.server: Sold out." },
    ],
  ])("a handler that %s is reported truly", async (_, onValid, expected) => {
    expect((await results({ onValid }, fill(), submit()))[1]).toEqual(expected);
  });

  test("asks first, and waits for a slow handler", async () => {
    const saving = gate();
    const endpoint = serve([fill(), submit()]);
    const turn = open(<OrderForm confirm={{}} onValid={() => saving} />).send();
    await click("Confirm");
    await pause();
    expect(endpoint.bodies).toHaveLength(1);
    saving.open();
    await turn;
    expect(endpoint.results()[1]).toEqual({ success: true });
  });

  function Controlled({ hasNoForm = false, required = false }) {
    const form = usePilotForm(useForm({ defaultValues: { topic: "" } }));
    const topic = (
      <Controller
        name="topic"
        control={form.control}
        render={({ field }) => <input {...field} required={required} />}
      />
    );
    return hasNoForm ? topic : <form onSubmit={form.handleSubmit(() => {})}>{topic}</form>;
  }

  test.each([
    [{}, SUBMITTED],
    [{ required: true }, { success: false, message: expect.stringMatching(/^topic: ./) }],
    [{ hasNoForm: true }, { success: false, message: expect.stringContaining("not on the page") }],
  ])("a form of controlled inputs with %j", async (props, expected) => {
    const endpoint = serve([call("submit_form")]);
    const turn = open(<Controlled {...props} />).send();
    await click("Confirm");
    await turn;
    expect(endpoint.results()).toEqual([expected]);
  });
});

test("a form is showing if a Controller draws anything, though it is no control that we know", async () => {
  function Stars() {
    const { control } = usePilotForm(useForm({ defaultValues: { stars: 1 } }));
    return (
      <Controller
        name="stars"
        control={control}
        render={({ field }) => <p>{field.value} stars</p>}
      />
    );
  }
  serve([call("set_form_field", { field: "stars", value: 4 })]);
  await open(<Stars />).send();
  await screen.findByText("4 stars");
});

test("text that a control has not yet made a value of is the user's typing", async () => {
  const page = openForm(
    ({ control }) => (
      <Controller name="day" control={control} render={() => <input aria-label="Day" />} />
    ),
    { day: null },
  );
  await user.type(screen.getByLabelText("Day"), "17/0");
  expect((await page.run(call("set_form_field", { field: "day", value: "2030-01-02" }))).asks).toBe(
    true,
  );
  await waitFor(() => expect(question()).toContain("Changed from 17/0 to 2030-01-02"));
});

test.each([
  ["a select with no empty option", false],
  ["an unseen select behind a placeholder", true],
])("a reset does not take the first option of %s for a choice", async (_, isUnseen) => {
  const page = openForm(
    ({ control }) => (
      <Controller
        name="country"
        control={control}
        render={({ field }) => (
          <>
            {isUnseen && (
              <button type="button" role="combobox" aria-expanded={false} data-placeholder="" />
            )}
            <select {...field} aria-hidden={isUnseen}>
              <option value="se">Sweden</option>
            </select>
          </>
        )}
      />
    ),
    { country: "" },
    { confirm: { reset: false } },
  );
  expect((await page.run(call("reset_form"))).result()).toEqual({ ok: true });
  expect(page.values()).toEqual({ country: "" });
});

test("usePilotForm({ form }) gets an error that shows the right call", () => {
  // @ts-expect-error The types refuse it too.
  expect(() => usePilotForm({ form: {} })).toThrow('usePilotForm(form, { name: "contact" })');
});
