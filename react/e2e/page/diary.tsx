// A page with the schemas that apps already have. With `?upload`, one of them cannot work.
import { Pilot, PilotChatView, usePilotAction, usePilotState } from "@agentickit-pai/react";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { z } from "zod";
import { keeping, query } from "./query.js";

const Plan = z.object({
  starts: z.date(),
  tags: z.set(z.string()),
  seats: z.map(z.number(), z.string()),
  cents: z.bigint(),
});
const Guest = z.object({ name: z.string() }).describe("Who is coming.");

function Diary() {
  const [plan, setPlan] = useState({
    starts: new Date(2026, 2, 5),
    tags: new Set(["work"]),
    seats: new Map([[12, "Ann"]]),
    cents: 9007199254740993n,
  });
  usePilotState({
    name: "plan",
    description: "The plan.",
    value: plan,
    schema: Plan,
    setValue: setPlan,
  });
  usePilotAction({
    name: "book_day",
    description: "Book a day.",
    parameters: z.object({ day: z.date() }),
    handler: ({ day }) => day.toDateString(),
  });
  usePilotAction({
    name: "invite",
    description: "Invite a guest.",
    parameters: Guest.and(z.object({ nights: z.int() })),
    handler: ({ name, nights }) => `${name} stays ${nights} nights.`,
  });
  usePilotAction({
    name: "redeem",
    description: "Redeem a code.",
    parameters: z.object({ code: z.string().regex(/abc/i, "Not one of our codes.") }),
    handler: ({ code }) => `Redeemed ${code}.`,
  });
  const { starts, tags, seats, cents } = plan;
  return <h1>{[starts.toDateString(), tags.size, seats.get(12), cents + 1n].join(", ")}</h1>;
}

function Upload() {
  usePilotAction({
    name: "upload",
    description: "Upload a file.",
    parameters: z.object({ file: z.file() }),
    handler: ({ file }) => file.name,
  });
  return null;
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Pilot {...keeping}>
      <main>
        <Diary />
        {query.has("upload") && <Upload />}
        <PilotChatView />
      </main>
    </Pilot>
  </StrictMode>,
);
