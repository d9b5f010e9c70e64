import { usePilotForm } from "@agentickit-pai/react";
import { useForm } from "react-hook-form";
import { query } from "../query.js";
import { COUNTRIES, Form, toCents } from "./frame.js";

const defaultValues = { token: "csrf-1", reference: "R-1", account: "A-1", extras: [], name: "" };

export function Native() {
  const form = useForm<Record<string, unknown>>({ defaultValues });
  const { register, handleSubmit } = usePilotForm(form, { showValues: query.has("showValues") });
  const options = (labels: object) =>
    Object.entries(labels).map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ));
  const boxes = (name: string, type: string, labels: object) =>
    Object.entries(labels).map(([value, label]) => (
      <label key={value}>
        <input type={type} value={value} {...register(name)} /> {label}
      </label>
    ));
  return (
    <Form handleSubmit={handleSubmit}>
      <label>
        Full name * <input maxLength={20} {...register("name")} />
      </label>
      <label>
        Seats{" "}
        <input type="number" min={1} max={9} {...register("seats", { valueAsNumber: true })} />
      </label>
      <label>
        Tip <input {...register("tip", { setValueAs: toCents })} />
      </label>
      <label>
        Born <input type="date" {...register("born", { valueAsDate: true })} />
      </label>
      <label>
        Arrival <input type="time" {...register("arrival")} />
      </label>
      <label>
        Meeting <input type="datetime-local" {...register("meeting")} />
      </label>
      <label>
        Country <select {...register("country")}>{options({ "": "Choose", ...COUNTRIES })}</select>
      </label>
      <label>
        Languages
        <select multiple {...register("languages")}>
          {options({ en: "English", nb: "Bokmål", de: "German" })}
        </select>
      </label>
      <fieldset>
        <legend>Delivery</legend>
        {boxes("speed", "radio", { std: "Standard (5 days)", exp: "Express (1 day)" })}
      </fieldset>
      <fieldset>
        <legend>Extras</legend>
        {boxes("extras", "checkbox", { b: "Breakfast", p: "Parking" })}
      </fieldset>
      <label>
        <input type="checkbox" {...register("terms")} /> I agree
      </label>
      <label>
        Notes <textarea {...register("notes")} />
      </label>
      <label>
        Door key <input type="password" {...register("key")} />
      </label>
      <label>
        Ticket <input type="file" {...register("ticket")} />
      </label>
      <input type="hidden" {...register("token")} />
      <label>
        Reference <input readOnly {...register("reference")} />
      </label>
      <fieldset disabled>
        <label>
          Account <input {...register("account")} />
        </label>
      </fieldset>
    </Form>
  );
}
