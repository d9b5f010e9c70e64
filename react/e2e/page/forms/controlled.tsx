import { usePilotForm } from "@agentickit-pai/react";
import { zodResolver } from "@hookform/resolvers/zod";
import * as Select from "@radix-ui/react-select";
import { Controller, useForm } from "react-hook-form";
import { z } from "zod";
import { query } from "../query.js";
import { COUNTRIES, Form } from "./frame.js";

const schema = z.object({
  country: z.string().min(1, "Choose a country."),
  start: z.date().nullable(),
  end: z.date().nullable(),
  size: z.union([z.literal("s").meta({ title: "Small" }), z.literal("l").meta({ title: "Large" })]),
});

export function Controlled() {
  const form = useForm({
    defaultValues: { country: query.get("country") ?? "", start: null, end: null, size: "s" },
    resolver: zodResolver(schema),
  });
  const { control, handleSubmit } = usePilotForm(form, { schema });
  return (
    <Form handleSubmit={handleSubmit}>
      <label htmlFor="country">Country</label>
      {/* As shadcn/ui has it: the select has no name, and keeps its own value. */}
      <Controller
        name="country"
        control={control}
        render={({ field }) => (
          <Select.Root defaultValue={field.value} onValueChange={field.onChange}>
            <Select.Trigger id="country">
              <Select.Value placeholder="Choose" />
            </Select.Trigger>
            <Select.Portal>
              <Select.Content>
                {Object.entries(COUNTRIES).map(([value, label]) => (
                  <Select.Item key={value} value={value}>
                    <Select.ItemText>{label}</Select.ItemText>
                  </Select.Item>
                ))}
              </Select.Content>
            </Select.Portal>
          </Select.Root>
        )}
      />
      {/* A picker that shows the local day. */}
      <Controller
        name="start"
        control={control}
        render={({ field }) => <p>Starts {field.value?.toDateString()}</p>}
      />
      {/* An input that shows the day in UTC. */}
      <Controller
        name="end"
        control={control}
        render={({ field }) => (
          <input
            type="date"
            aria-label="End"
            value={field.value?.toISOString().slice(0, 10) ?? ""}
            onChange={(event) => field.onChange(event.target.valueAsDate)}
          />
        )}
      />
      <Controller name="size" control={control} render={({ field }) => <p>Size {field.value}</p>} />
    </Form>
  );
}
