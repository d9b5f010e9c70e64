import { screen, waitFor } from "@testing-library/react";
import type { ReactNode } from "react";
import {
  type FieldValues,
  type UseFormProps,
  type UseFormReturn,
  useFieldArray,
  useForm,
} from "react-hook-form";
import { expect } from "vitest";
import { PilotChatView, type PilotFormOptions, usePilotForm } from "../src/index.js";
import { call, serve } from "./endpoint.js";
import { open } from "./page.js";

export type Form = UseFormReturn<FieldValues>;

export const fill = (values: object) => call("set_form_fields", { values });
export const add = (row: object, list = "guests") => call("add_form_row", { list, row });
export const remove = (index: number) => call("remove_form_row", { list: "guests", index });

/** Mounts a form beside a chat. */
export function openForm(
  draw: (form: Form) => ReactNode,
  defaultValues: object = {},
  options: PilotFormOptions & { props?: UseFormProps } = {},
) {
  let form!: Form;
  const submitted: unknown[] = [];
  function App() {
    form = usePilotForm(useForm<FieldValues>({ defaultValues, ...options.props }), options);
    return (
      <form onSubmit={form.handleSubmit((values) => submitted.push(values))}>{draw(form)}</form>
    );
  }
  const view = <PilotChatView key="chat" />;
  const page = open([<App key="app" />, view]);
  /** Resolves once the turn has ended, or waits for the user. */
  async function run(...calls: ReturnType<typeof call>[]) {
    const endpoint = serve(...(calls.length > 0 ? [calls] : []));
    const turn = page.send();
    await waitFor(() => expect(endpoint.bodies).not.toHaveLength(0));
    await waitFor(() => expect(["ready", "waiting"]).toContain(page.chat().status));
    const schema = endpoint.bodies[0]?.tools.set_form_fields?.inputSchema as {
      properties: { values: { description: string } };
    };
    return {
      ...endpoint,
      turn,
      asks: page.chat().status === "waiting",
      guide: schema.properties.values.description.split("\n").slice(1),
      result: () => endpoint.results().at(-1),
    };
  }
  return {
    run,
    submitted,
    form: () => form,
    values: () => form.getValues(),
    leave: () => page.show([view]),
  };
}

export function Guests({
  form,
  cells,
}: {
  form: Form;
  cells: (path: string, at: number) => ReactNode;
}) {
  const { fields } = useFieldArray({ control: form.control, name: "guests", keyName: "key" });
  return fields.map(({ key }, at) => <div key={key}>{cells(`guests.${at}`, at)}</div>);
}

export const question = () => document.querySelector(".pilot-question")?.textContent;

export const textOf = (label: string) => screen.getByLabelText<HTMLInputElement>(label).value;
