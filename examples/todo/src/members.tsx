import { usePilotChat } from "@agentickit-pai/react";
import { Card } from "./card.js";
import { useJson } from "./use-json.js";

/** The server's data, which its `share_list` tool may change during any turn. */
export function Members() {
  const { isLoading } = usePilotChat();
  const members = useJson<string[]>("/api/members", isLoading) ?? [];
  return (
    <Card title="Shared with" uses="requires_approval">
      <ul className="members">
        {["You", ...members].map((member) => (
          <li key={member}>{member}</li>
        ))}
      </ul>
    </Card>
  );
}
