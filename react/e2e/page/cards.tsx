// A booking page with each kind of card. Its stops outlast a reload, as an app's saved data would.
import {
  Pilot,
  PilotChatView,
  usePilotAction,
  usePilotForm,
  usePilotState,
} from "@agentickit-pai/react";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { useForm } from "react-hook-form";
import { z } from "zod";
import { keeping } from "./query.js";

function Booking() {
  const [stops, setStops] = useState<string[]>(JSON.parse(sessionStorage.stops ?? '["Oslo"]'));
  const [price, setPrice] = useState(10);
  usePilotState({
    name: "stops",
    description: "The stops of the trip.",
    value: stops,
    schema: z.array(z.string()),
    setValue(next) {
      sessionStorage.stops = JSON.stringify(next);
      setStops(next);
    },
  });
  usePilotAction({
    name: "book_seats",
    description: "Book seats on the train.",
    parameters: z.object({ seats: z.int() }),
    editable: ["seats"],
    async preview({ seats }) {
      if (seats > 9) throw new Error("Only 9 seats are left.");
      return { total: `${seats * price} euros`, train: "08:25 to Bergen" };
    },
    handler: ({ seats }) => ({ paid: seats * price }),
  });
  usePilotAction({
    name: "show_map",
    description: "Show a town on the map.",
    parameters: z.object({ town: z.string() }),
    handler: ({ town }) => ({ showing: town }),
  });
  usePilotAction({
    name: "ask_if_ok",
    description: "Ask whether the plan is fine.",
    parameters: z.object({}),
    renderAndWait: ({ respond }) => (
      <button type="button" onClick={() => respond({ ok: false })}>
        Not fine
      </button>
    ),
  });
  usePilotAction({
    name: "add_driver",
    description: "Give a driver an account.",
    parameters: z.object({ logins: z.array(z.looseObject({ user: z.string() })), pin: z.string() }),
    editable: ["pin"],
    preview: ({ logins, pin }) => ({ note: `The PIN will be ${pin}.`, logins }),
    handler({ logins, pin }) {
      if (pin === "0000") throw new Error(`${pin} is too easy to guess.`);
      return { logins };
    },
  });
  usePilotAction({
    name: "set_password",
    description: "Set a driver's password.",
    parameters: z.object({ user: z.string(), value: z.string() }),
    mutating: true,
    handler: ({ value }) => ({ note: `It is now ${value}.` }),
  });
  usePilotAction({
    name: "hold_seats",
    description: "Hold seats, once the operator answers.",
    parameters: z.object({}),
    preview: () => ({ total: "20 euros" }),
    handler: () => new Promise(() => {}),
  });
  const form = usePilotForm(useForm({ defaultValues: { nm: "", word: "" } }), { name: "account" });

  return (
    <>
      <p>Stops: {stops.join(", ")}</p>
      <button type="button" onClick={() => setPrice(15)}>
        Raise the price
      </button>
      <form onSubmit={form.handleSubmit(() => {})}>
        <label>
          Full name <input {...form.register("nm")} />
        </label>{" "}
        <label>
          Password <input type="password" {...form.register("word")} />
        </label>
      </form>
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Pilot {...keeping}>
      <main>
        <h1>Booking</h1>
        <Booking />
        <PilotChatView className="boxed" />
      </main>
    </Pilot>
  </StrictMode>,
);
