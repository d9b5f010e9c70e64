import { usePilotAction, usePilotState } from "@agentickit-pai/react";
import { lazy, Suspense, startTransition, useState } from "react";
import { z } from "zod";
import { Packing } from "./packing.js";

// As under a router: the page's code arrives late, in a transition.
const Booking = lazy(async () => {
  await new Promise((resolve) => setTimeout(resolve, 200));
  return import("./booking.js");
});
const Page = z.enum(["packing", "booking"]);

export function Trip() {
  const [page, setPage] = useState(Page.catch("packing").parse(location.hash.slice(1)));
  usePilotState({ name: "page", description: "The open page.", value: page, schema: Page });
  usePilotAction({
    name: "open_page",
    description: "Go to another page.",
    parameters: z.object({ page: Page }),
    handler: (input) => startTransition(() => setPage(input.page)),
  });
  return <Suspense>{page === "packing" ? <Packing /> : <Booking />}</Suspense>;
}
