import { type PilotPanelProps, PilotSidebar } from "@agentickit-pai/react";
import { useSuggestions } from "./use-suggestions.js";

export function Copilot(props: Pick<PilotPanelProps, "open" | "onOpenChange">) {
  return (
    <PilotSidebar
      {...props}
      defaultOpen
      labels={{ title: "Copilot" }}
      greeting={
        <>
          What shall we get done?
          <small className="hint">Ask for the ten tips, and reload while they are written.</small>
        </>
      }
      suggestions={useSuggestions()}
    />
  );
}
