import { Pilot, PilotSidebar } from "@agentickit-pai/react";
import { authHeaders, queryClient, setSession } from "./session.js";

export function Copilot({ userId }: { userId: string }) {
  return (
    <Pilot
      chats
      user={userId}
      headers={authHeaders}
      onToolResult={({ method }) => method !== "GET" && queryClient.invalidateQueries()}
      onError={({ status }) => status === 401 && setSession(null)}
    >
      <PilotSidebar />
    </Pilot>
  );
}
