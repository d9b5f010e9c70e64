import { usePilotForm } from "@agentickit-pai/react";
import { useState } from "react";
import { useForm } from "react-hook-form";
import { Card } from "./card.js";

const EMPTY = { name: "", email: "", message: "" };
const required = "Required";
const pattern = { value: /^[^@\s]+@[^@\s]+$/, message: "Not an address" };

export function Contact() {
  const form = useForm({ defaultValues: EMPTY });
  const { errors, isDirty, isSubmitted } = form.formState;
  const [sent, setSent] = useState(false);
  usePilotForm(form, { name: "contact" });

  async function send(values: typeof EMPTY) {
    const response = await fetch("/api/contact", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(values),
    }).catch(() => undefined);
    setSent(Boolean(response?.ok));
    if (response?.ok) form.reset();
    else form.setError("root", { message: "The server did not take it." });
  }

  return (
    <Card title="Contact" uses="usePilotForm">
      <form className="contact" noValidate onSubmit={form.handleSubmit(send)}>
        <label>
          Name <em>{errors.name?.message}</em>
          <input {...form.register("name", { required })} />
        </label>
        <label>
          Email <em>{errors.email?.message}</em>
          <input type="email" {...form.register("email", { required, pattern })} />
        </label>
        <label className="wide">
          Message <em>{errors.message?.message}</em>
          <textarea {...form.register("message", { required })} />
        </label>
        <div className="row wide">
          <output>{errors.root?.message ?? (sent && !isDirty && !isSubmitted && "Sent.")}</output>
          <button type="submit">Submit</button>
        </div>
      </form>
    </Card>
  );
}
