// The page under test. Its query chooses the chat's surface and the provider's options.
import {
  type ConfirmProps,
  Pilot,
  PilotChatView,
  PilotModal,
  PilotPopup,
  PilotSidebar,
} from "@agentickit-pai/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { keeping, query } from "./query.js";
import { Trip } from "./trip.js";

const surfaces = { sidebar: PilotSidebar, popup: PilotPopup, modal: PilotModal };
const Panel = surfaces[(query.get("surface") ?? "sidebar") as keyof typeof surfaces];
const chat = {
  greeting: "Where are we going?",
  suggestions: ["Pack for rain", "Find a train to Bergen", "Book my trip", "Refund ticket 7"],
  keepSuggestions: true,
  notice: "The model's answers are scripted.",
};

function ownConfirm({ name, approve, cancel }: ConfirmProps) {
  return (
    <section aria-label={`May I ${name}?`}>
      <button type="button" onClick={approve}>
        Yes
      </button>
      <button type="button" onClick={cancel}>
        No
      </button>
    </section>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Pilot
      confirm={query.has("modal") ? "modal" : undefined}
      renderConfirm={query.has("ownConfirm") ? ownConfirm : undefined}
      {...keeping}
    >
      <main>
        <Trip />
        {!Panel && <PilotChatView {...chat} className="boxed" />}
      </main>
      {Panel && <Panel {...chat} defaultOpen={query.has("defaultOpen")} />}
    </Pilot>
  </StrictMode>,
);
