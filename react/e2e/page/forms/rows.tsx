import { usePilotForm } from "@agentickit-pai/react";
import { useFieldArray, useForm } from "react-hook-form";
import { Form, toCents } from "./frame.js";

interface Guest {
  name: string;
  fee?: number;
  born?: Date;
  photo?: FileList;
}

export function Rows() {
  const form = useForm<{ guests: Guest[] }>({ defaultValues: { guests: [] } });
  const { control, register, handleSubmit } = usePilotForm(form);
  const { fields, append } = useFieldArray({ control, name: "guests" });
  return (
    <Form handleSubmit={handleSubmit}>
      {fields.map(({ id }, at) => (
        <div key={id}>
          <input aria-label={`Guest ${at + 1}`} {...register(`guests.${at}.name`)} />
          <input
            aria-label={`Fee ${at + 1}`}
            {...register(`guests.${at}.fee`, { setValueAs: toCents })}
          />
          <input
            type="date"
            aria-label={`Born ${at + 1}`}
            {...register(`guests.${at}.born`, { valueAsDate: true })}
          />
          <input type="file" aria-label={`Photo ${at + 1}`} {...register(`guests.${at}.photo`)} />
        </div>
      ))}
      <button type="button" onClick={() => append({ name: "" })}>
        Add
      </button>
    </Form>
  );
}
