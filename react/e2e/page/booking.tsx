import { usePilotForm, usePilotInstructions } from "@agentickit-pai/react";
import { useState } from "react";
import { useFieldArray, useForm } from "react-hook-form";

export default function Booking() {
  const [booked, setBooked] = useState("");
  const form = useForm({
    defaultValues: { email: "", address: { city: "" }, guests: [{ name: "" }] },
  });
  const guests = useFieldArray({ control: form.control, name: "guests" });
  usePilotForm(form, { name: "booking" });
  usePilotInstructions("You are on the booking page.");

  async function book(values: object) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    setBooked(JSON.stringify(values));
  }

  return (
    <form onSubmit={form.handleSubmit(book)}>
      <h1>Booking</h1>
      <label>
        Email <input type="email" {...form.register("email", { required: "Give an email." })} />
      </label>
      <label>
        City <input {...form.register("address.city", { required: "Give a city." })} />
      </label>
      {guests.fields.map(({ id }, at) => (
        <label key={id}>
          Guest {at + 1} <input {...form.register(`guests.${at}.name`)} />
        </label>
      ))}
      <output>{booked}</output>
    </form>
  );
}
