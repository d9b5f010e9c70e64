// What the model is told of each field, and what becomes of the values that it gives.
import { screen } from "@testing-library/react";
import { useEffect } from "react";
import { Controller, FormProvider, useController, useForm } from "react-hook-form";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { call } from "./endpoint.js";
import { add, type Form, fill, Guests, openForm, remove, textOf } from "./form-page.js";
import { click, user } from "./page.js";

const LOCKED = "This field is read-only or disabled.";

function options(labels: Record<string, string>) {
  return Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

describe("the model is told", () => {
  test("each control's type, label, format and choices, and no value", async () => {
    const page = openForm(
      ({ register, formState }) => (
        <>
          <label>
            Work address: * <em>{formState.errors.email?.message as string}</em>
            <input
              type="email"
              {...register("email", { pattern: { value: /@/, message: "No @." } })}
            />
          </label>
          <input aria-label="First name" maxLength={9} {...register("firstName")} />
          <input type="number" min={1} {...register("seats")} />
          <input type="date" {...register("day")} />
          <select {...register("country")}>
            {options({ "": "Choose", no: "Norway", peru: "Peru" })}
            <option disabled>Atlantis</option>
          </select>
          <input type="checkbox" {...register("vip")} />
          <input readOnly {...register("total")} />
        </>
      ),
      { email: "ada@example.com" },
    );
    const { guide, bodies } = await page.run(
      fill({ email: "ada", seats: 2, country: "no", vip: true }),
    );

    expect(guide).toEqual([
      "email (Work address): email",
      "firstName: text, at most 9 characters",
      "seats: number, at least 1",
      "day: YYYY-MM-DD",
      "country: one of no (Norway), peru",
      "vip: true or false",
    ]);
    expect(JSON.stringify(bodies[0])).not.toContain("ada@example.com");
    // A provider's cache holds only while the tools stay the same.
    await screen.findByText("No @.", { selector: "form *" });
    expect(bodies[1]?.tools).toEqual(bodies[0]?.tools);
  });

  test("what the schema says of fields with no control", async () => {
    const Part = z.object({
      name: z.string(),
      get parts() {
        return z.array(Part);
      },
    });
    const schema = z
      .object({
        stars: z.int().min(1).max(5).describe("Five is best."),
        tags: z.array(z.enum(["a", "b"])).readonly(),
        site: z.url().or(z.literal("")).meta({ title: "Home page" }),
        due: z.coerce.date().optional(),
        parts: z.array(Part),
      })
      .and(z.object({ day: z.iso.date().nullable() }));
    const { guide } = await openForm(() => null, {}, { schema }).run();

    expect(guide).toEqual([
      "stars: integer, at least 1, at most 5. Five is best.",
      "tags: list, any of a, b",
      "site (Home page): URL",
      "due: YYYY-MM-DD or YYYY-MM-DDTHH:MM",
      "parts: list of rows",
      "parts.N.name: text",
      "parts.N.parts: list",
      "day: YYYY-MM-DD",
    ]);
  });

  test("of the controls alone if the schema cannot be read", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const { guide } = await openForm(() => null, { name: "" }, { schema: {} as z.ZodType }).run();
    expect(guide).toEqual(["name: text"]);
    expect(logged.mock.calls).toEqual([
      [expect.stringContaining('the form "form"'), expect.anything()],
    ]);
  });

  test("a bounded part of a huge select and a huge list, and can still set the rest", async () => {
    const towns = Object.fromEntries(
      Array.from({ length: 2000 }, (_, at) => [`t${at}`, `Town ${at}`]),
    );
    const guests = Array.from({ length: 1000 }, () => ({ name: "" }));
    const page = openForm(
      ({ register }) => (
        <select {...register("town")}>{options({ ...towns, z: "Zanzibar" })}</select>
      ),
      { guests },
    );
    const { bodies, results } = await page.run(
      fill({ town: "Zanzibr" }),
      fill({ town: "town 1999", "guests.500.name": "Ann" }),
    );

    expect(JSON.stringify(bodies[0]?.tools).length).toBeLessThan(4000);
    expect(bodies[0]?.tools.set_form_field?.description).toContain(
      "guests.0.name, guests.999.name",
    );
    expect(JSON.stringify(results()[0])).toMatch(/one of: z \(Zanzibar\), t0.* and 1976 more/);
    expect([page.values().town, page.values().guests[500]]).toEqual(["t1999", { name: "Ann" }]);
  });
});

describe("a choice", () => {
  const labels = {
    "": "Choose",
    ci: "🇨🇮 Côte d'Ivoire",
    in_progress: "Started",
    nu: "Not urgent",
    hi: "High",
    "a+": "A+",
    "a-": "A-",
    x1: "Express (morning)",
    x2: "Express (evening)",
    sd: "Sudan",
  };
  test("is mapped only where one option fits", async () => {
    const cases = Object.entries({
      "cote d'ivoire": "ci",
      "In progress": "in_progress",
      "high priority": "hi",
      "hi (High)": "hi",
      "A-": "a-",
      "express evening": "x2",
      A: "",
      urgent: "",
      Express: "",
      "South Sudan": "",
    });
    const page = openForm(({ register }) =>
      cases.map(([said], at) => (
        <select key={said} aria-label="Priority" {...register(`f${at}`)}>
          {options(labels)}
        </select>
      )),
    );
    await page.run(fill(Object.fromEntries(cases.map(([said], at) => [`f${at}`, said]))));
    expect(cases.map(([said], at) => [said, page.values()[`f${at}`]])).toEqual(cases);
  });

  test("goes before the fields that it changes, empties or reveals", async () => {
    function Place({ form: { register, watch, setValue } }: { form: Form }) {
      const country = watch("country");
      // biome-ignore lint/correctness/useExhaustiveDependencies: a new country empties the zip
      useEffect(() => setValue("zip", ""), [country]);
      return (
        <>
          <select {...register("country")}>{options({ no: "Norway", us: "USA" })}</select>
          <select {...register("city")}>
            {options(country === "us" ? { "": "", chi: "Chicago" } : { "": "", osl: "Oslo" })}
          </select>
          <input {...register("zip")} />
          {country === "us" && <input {...register("state")} />}
        </>
      );
    }
    const page = openForm((form) => <Place form={form} />, { country: "no", city: "", zip: "" });
    const { result } = await page.run(
      fill({ state: "IL", zip: 60601, city: "Chicago", country: "USA" }),
    );

    expect(result()).toEqual({
      ok: true,
      written: ["state", "zip", "city", "country"],
      skipped: [],
    });
    expect(page.values()).toEqual({ country: "us", city: "chi", zip: "60601", state: "IL" });
  });

  test("of a Controller goes through the app's own handler", async () => {
    const page = openForm(
      ({ control }) => (
        <Controller
          name="insured"
          control={control}
          render={({ field }) => (
            <fieldset>
              {["Yes", "No"].map((word) => (
                <label key={word}>
                  <input
                    type="radio"
                    value={word}
                    checked={field.value === (word === "Yes")}
                    onChange={() => field.onChange(word === "Yes")}
                  />
                  {word}
                </label>
              ))}
            </fieldset>
          )}
        />
      ),
      { insured: false },
    );
    await page.run(fill({ insured: "yes" }));
    expect(page.values()).toEqual({ insured: true });
    await click("Undo");
    await screen.findByText("Undone");
    expect(page.values()).toEqual({ insured: false });
  });

  test("that the app's handler turns down is reported", async () => {
    const page = openForm(
      ({ control }) => (
        <Controller
          name="plan"
          control={control}
          render={({ field }) => (
            <select value={field.value} onChange={() => {}}>
              {options({ free: "Free", pro: "Pro" })}
            </select>
          )}
        />
      ),
      { plan: "free" },
    );
    const { result } = await page.run(fill({ plan: "pro" }));
    expect(result()).toMatchObject({
      ok: false,
      errors: { plan: "The field did not take this value." },
    });
  });

  test("in a controlled group of checkboxes keeps its type", async () => {
    const page = openForm(
      ({ control }) => (
        <Controller
          name="days"
          control={control}
          render={({ field }) => (
            <fieldset>
              {["Monday", "Tuesday"].map((day, at) => (
                <input
                  key={day}
                  type="checkbox"
                  aria-label={day}
                  value={at + 1}
                  checked={field.value.includes(at + 1)}
                  onChange={() => {}}
                />
              ))}
            </fieldset>
          )}
        />
      ),
      { days: [] },
    );
    await page.run(fill({ days: ["tuesday"] }));
    expect(page.values()).toEqual({ days: [2] });
  });
});

describe("a control that the user cannot change", () => {
  function Own({ name }: { name: string }) {
    return <input readOnly {...useController({ name }).field} />;
  }

  test("is refused, however it is built", async () => {
    const page = openForm(
      (form) => (
        <FormProvider {...form}>
          <input {...form.register("a", { disabled: true })} />
          <Own name="b" />
          <fieldset disabled>
            <Controller
              name="c"
              render={({ field }) => <input value={field.value} onChange={field.onChange} />}
            />
            <Guests form={form} cells={(row) => <input {...form.register(`${row}.name`)} />} />
          </fieldset>
          <input {...form.register("open")} />
        </FormProvider>
      ),
      { a: "", b: "", c: "", guests: [{ name: "Ann" }], open: "" },
    );
    const { results, bodies } = await page.run(
      fill({ a: "x", b: "x", c: "x", guests: [], "guests.0.name": "x" }),
    );

    expect(results()).toMatchObject([
      {
        written: [],
        errors: { a: LOCKED, b: LOCKED, c: LOCKED, guests: LOCKED, "guests.0.name": LOCKED },
      },
    ]);
    expect(bodies[0]?.tools.set_form_field?.description).toContain("Available fields: open.");
  });

  test("is any control of a disabled form", async () => {
    const page = openForm(() => null, { name: "" }, { props: { disabled: true }, isOpen: true });
    expect((await page.run(fill({ name: "x" }))).result()).toMatchObject({
      errors: { name: LOCKED },
    });
  });

  test("is not mistaken for another form's field of the same name", async () => {
    function Other() {
      const { control } = useForm({ defaultValues: { name: "" } });
      return (
        <Controller
          name="name"
          control={control}
          render={({ field }) => <input type="date" readOnly value={field.value} />}
        />
      );
    }
    const page = openForm(
      ({ control }) => (
        <>
          <Other />
          <Controller name="name" control={control} render={({ field }) => <input {...field} />} />
        </>
      ),
      { name: "" },
    );
    expect((await page.run(fill({ name: "Ada" }))).result()).toMatchObject({ ok: true });
  });
});

test("a Controller that holds an object shows a change to one member", async () => {
  const page = openForm(
    ({ control }) => (
      <Controller
        name="price"
        control={control}
        render={({ field }) => <p>{Object.values(field.value).join(" to ")}</p>}
      />
    ),
    { price: { from: 1, to: 9 } },
  );
  await page.run(fill({ "price.to": "5" }), fill({ price: { from: 2 } }));
  await screen.findByText("2 to 5");
});

test("a group that is null is written whole, and Undo makes it null again", async () => {
  const schema = z.object({ home: z.object({ city: z.string(), zip: z.string() }).nullable() });
  const page = openForm(() => null, { home: null }, { schema });
  const { result } = await page.run(fill({ home: { city: "Oslo", zip: 150 } }));
  expect(result()).toEqual({ ok: true, written: ["home"], skipped: [] });
  expect(page.values()).toEqual({ home: { city: "Oslo", zip: "150" } });
  await click("Undo");
  await screen.findByText("Undone");
  expect(page.values()).toEqual({ home: null });
});

test("names that every object has are no fields", async () => {
  const page = openForm(({ register }) => <input {...register("name")} />, { name: "" });
  const values = { "__proto__.admin": true, constructor: 1, "name.length": 0 };
  const { result } = await page.run(fill(values));
  expect(result()).toMatchObject({
    written: [],
    skipped: ["__proto__.admin", "constructor", "name.length"],
  });
  expect(page.values()).toEqual({ name: "" });
});

describe("rows", () => {
  const ann = { id: 1, name: "Ann" };
  const bo = { id: 2, name: "Bo" };
  const openGuests = (guests: object[]) =>
    openForm(
      (form) => (
        <Guests
          form={form}
          cells={(row, at) => (
            <Controller
              name={`${row}.name`}
              control={form.control}
              rules={{ minLength: { value: 2, message: "Too short." } }}
              render={({ field }) => <input aria-label={`Guest ${at + 1}`} {...field} />}
            />
          )}
        />
      ),
      { guests },
      { confirm: { submit: false } },
    );

  test("of one cell may be given as that cell", async () => {
    const page = openGuests([]);
    const { bodies } = await page.run(fill({ guests: ["Ann", "Bo"] }), call("submit_form"));
    expect(page.submitted).toEqual([{ guests: [{ name: "Ann" }, { name: "Bo" }] }]);
    expect(JSON.stringify(bodies[1]?.tools)).toContain("guests.N.name (Guest): text");
  });

  test("that the model repeats keep the cells that it did not name", async () => {
    const page = openGuests([ann, bo]);
    await page.run(fill({ guests: [{ name: "Bo" }, { name: "Ann" }] }));
    expect(page.values().guests).toEqual([bo, ann]);
    await page.run(fill({ guests: [{ name: "Ann" }] }));
    expect([page.values().guests, textOf("Guest 1")]).toEqual([[ann], "Ann"]);
  });

  test("that are instances of a class keep their values", async () => {
    class Guest {
      id = 1;
      name = "Ann";
    }
    const page = openGuests([new Guest()]);
    await page.run(add({ name: "Bo" }));
    expect(page.values().guests).toEqual([ann, { name: "Bo" }]);
  });

  test("that the app draws a fixed number of can be edited, and not added or removed", async () => {
    const page = openForm(
      ({ register }) =>
        [0, 1].map((at) => (
          <input key={at} aria-label={`Line ${at}`} {...register(`lines.${at}`)} />
        )),
      { lines: ["a", "b"] },
    );
    const { results } = await page.run(
      fill({ lines: ["c", "d"] }),
      fill({ lines: ["e", "f", "g"] }),
      fill({ lines: ["h"] }),
    );
    expect(results()).toMatchObject([{ ok: true }, { skipped: ["lines"] }, { skipped: ["lines"] }]);
    expect([page.values().lines, textOf("Line 0"), textOf("Line 1")]).toEqual([
      ["c", "d"],
      "c",
      "d",
    ]);
  });

  test("are edited in place while their number stays", async () => {
    const page = openGuests([ann, bo]);
    const input = screen.getByLabelText<HTMLInputElement>("Guest 2");
    await page.run(fill({ guests: [{ name: "Ann" }, { name: "Bob" }] }));
    expect([input.isConnected, input.value]).toEqual([true, "Bob"]);
  });

  test("are added and removed one at a time", async () => {
    const page = openGuests([ann, bo]);
    const { results } = await page.run(
      remove(0),
      add({}),
      add({ name: "C" }),
      remove(3),
      remove(-1),
      call("submit_form"),
      remove(2),
      call("submit_form"),
    );
    const noRow = {
      ok: false,
      field: "guests",
      message: "The list has no such row. Rows count from 0.",
    };
    expect(results()).toEqual([
      { ok: true, field: "guests" },
      { ok: true, field: "guests.1" },
      { ok: false, field: "guests.2", message: "guests.2.name: Too short." },
      noRow,
      noRow,
      { success: false, message: "guests.2.name: Too short." },
      { ok: true, field: "guests" },
      expect.objectContaining({ submitted: true }),
    ]);
    expect(page.submitted).toEqual([{ guests: [bo, { name: "" }] }]);
  });

  test("can be taken back while the user's later typing stays", async () => {
    const page = openGuests([ann]);
    await page.run(add({ name: "Bo" }));
    await user.type(screen.getByLabelText("Guest 1"), "e");
    await click("Undo");
    await screen.findByText("Undone");
    expect(page.values().guests).toEqual([{ id: 1, name: "Anne" }]);
  });
});
