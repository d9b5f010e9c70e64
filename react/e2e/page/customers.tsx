// A form that a stray key or click would save. It is in a dialog, unless the query has `inPage`.
import { Pilot, PilotSidebar, usePilotAction, usePilotForm } from "@agentickit-pai/react";
import * as Dialog from "@radix-ui/react-dialog";
import { StrictMode, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { useForm } from "react-hook-form";
import { z } from "zod";
import { keeping, query } from "./query.js";

const inPage = query.has("inPage");

function Customers() {
  const [isOpen, setOpen] = useState(inPage);
  const [saved, setSaved] = useState<string[]>([]);
  const search = useRef<HTMLInputElement>(null);
  const form = usePilotForm(useForm({ defaultValues: { name: "" } }), {
    isOpen,
    open: () => setOpen(true),
  });
  usePilotAction({
    name: "new_customer",
    description: "Start a new customer.",
    parameters: z.object({}),
    handler: () => setOpen(true),
  });
  usePilotAction({
    name: "search",
    description: "Search, until the page hears that it is done.",
    parameters: z.object({}),
    async handler() {
      search.current?.focus();
      document.title = "Searching";
      await new Promise((resolve) => addEventListener("found", resolve));
    },
  });

  const editor = (
    <form onSubmit={form.handleSubmit(({ name }) => setSaved([...saved, name]))}>
      <label>
        Name <input {...form.register("name", { required: "Give a name." })} />
      </label>
      <button type="submit">Save</button>
    </form>
  );
  return (
    <main>
      <h1>Customers</h1>
      <input ref={search} aria-label="Search" />
      <p data-testid="saved">{JSON.stringify(saved)}</p>
      {inPage ? (
        editor
      ) : (
        <Dialog.Root open={isOpen} onOpenChange={setOpen} modal={!query.has("nonModal")}>
          <Dialog.Portal>
            <Dialog.Overlay className="overlay" />
            <Dialog.Content className="dialog" aria-describedby={undefined}>
              <Dialog.Title>Customer</Dialog.Title>
              {editor}
              <Dialog.Close className="close">Close</Dialog.Close>
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
      )}
    </main>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Pilot {...keeping} confirm={query.has("modal") ? "modal" : undefined}>
      <Customers />
      <PilotSidebar />
    </Pilot>
  </StrictMode>,
);
