"use client";

// The pages that every router shows, that of the Next.js app in tests/hosts included.
import { usePilotAction, usePilotState } from "@agentickit-pai/react";
import { useEffect, useState } from "react";
import { z } from "zod";

export const routes = [
  { path: "/", description: "Home" },
  { path: "/items/:id", description: "One item" },
  { path: "/orders?status=:status", description: "The orders" },
  { path: "/offer", description: "Today's offer" },
];

export async function load(name: string): Promise<string> {
  return (await fetch(`/data/${name}`)).text();
}

/** Its router loads its data. */
export function Item({ name }: { name: string }) {
  const [note, setNote] = useState("");
  usePilotState({ name: "item", description: "The item.", value: name, schema: z.string() });
  usePilotAction({
    name: "buy",
    description: "Buy this item.",
    parameters: z.object({}),
    handler: () => `Bought ${name}.`,
  });
  return (
    <main>
      <h1>{name}</h1>
      <input aria-label="Note" value={note} onChange={(event) => setNote(event.target.value)} />
    </main>
  );
}

/** It loads its own data, once it has mounted, and shows no sign of that. */
export function Orders() {
  const [orders, setOrders] = useState<string>();
  useEffect(() => void load("orders").then(setOrders), []);
  usePilotState({
    name: "orders",
    description: "The orders.",
    value: orders ?? "",
    schema: z.string(),
  });
  return <h1>{orders}</h1>;
}
