import { PilotSidebar } from "@agentickit-pai/react";
import suggestions from "./suggestions.json";
import { useJson } from "./use-json.js";

export function Copilot() {
  const demo = useJson<{ model: string; replay: boolean }>("/api/demo");
  const notice = demo?.replay ? (
    <>
      <b>This is a replay</b> of {demo.model}. Its replies are recorded; the tools really run.
    </>
  ) : (
    demo && `Live, with ${demo.model}.`
  );
  const inputPlaceholder = demo?.replay ? "Choose a suggestion above" : "Ask anything…";
  return (
    <PilotSidebar
      defaultOpen
      labels={{ title: "Copilot", inputPlaceholder }}
      greeting="What shall we get done?"
      notice={notice}
      suggestions={Object.values(suggestions)}
      keepSuggestions={demo?.replay}
    />
  );
}
