"use client";

import { usePilotAction } from "@agentickit-pai/react";
import { z } from "zod";

export function Tools() {
  usePilotAction({
    name: "add_item",
    description: "Put an item on the list.",
    parameters: z.object({ item: z.string() }),
    handler: () => ({ count: 1 }),
  });
  return null;
}
