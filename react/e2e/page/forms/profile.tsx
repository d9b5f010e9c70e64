// A form that shows only once it is opened. The query's `in` chooses where.
import { usePilotForm } from "@agentickit-pai/react";
import * as Dialog from "@radix-ui/react-dialog";
import { useState } from "react";
import { useForm } from "react-hook-form";
import { query } from "../query.js";
import { Form } from "./frame.js";

export function Profile() {
  const [isOpen, setOpen] = useState(false);
  const form = usePilotForm(useForm({ defaultValues: { name: "Ada" } }), {
    isOpen: query.has("isOpen") ? isOpen : undefined,
    open: query.has("open") ? () => setOpen(true) : undefined,
  });
  const editor = (
    <Form handleSubmit={form.handleSubmit}>
      <label>
        Full name <input {...form.register("name")} />
      </label>
      <button type="button" onClick={() => setOpen(false)}>
        Close
      </button>
    </Form>
  );
  const places = {
    dialog: (
      <Dialog.Root open={isOpen} onOpenChange={setOpen}>
        <Dialog.Portal>
          <Dialog.Content aria-describedby={undefined} style={{ position: "fixed", top: "4rem" }}>
            <Dialog.Title>Profile</Dialog.Title>
            {editor}
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    ),
    view: isOpen ? editor : <p>Name: {form.watch("name")}</p>,
    hidden: <div hidden={!isOpen}>{editor}</div>,
  };
  return (
    <div>
      <button type="button" onClick={() => setOpen(true)}>
        Change
      </button>
      {places[query.get("in") as keyof typeof places]}
    </div>
  );
}
