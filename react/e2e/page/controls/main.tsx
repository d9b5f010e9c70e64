// Controls that know nothing of the copilot. The query's `kit` chooses who draws them.
import { Pilot, PilotSidebar } from "@agentickit-pai/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { keeping, query } from "../query.js";

const kits = {
  react: () => import("./react.js"),
  radix: () => import("./radix.js"),
  mui: () => import("./mui.js"),
};
const { Controls } = await kits[query.get("kit") as keyof typeof kits]();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Pilot {...keeping} screen>
      <main>
        <Controls />
      </main>
      <PilotSidebar />
    </Pilot>
  </StrictMode>,
);
