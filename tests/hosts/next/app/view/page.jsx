import { Pilot, PilotChatView } from "@agentickit-pai/react";
import { Tools } from "./tools";

// A server component, with no client file of the app's between it and the package.
export default function View() {
  return (
    <main className="[--pilot-bg:#fef9c3]">
      <Pilot apiUrl="/api/chats" chats>
        <Tools />
        <PilotChatView
          greeting="Where to next?"
          className="h-96 [--pilot-accent:#9a3412] [--pilot-font-size:20px]"
        />
      </Pilot>
    </main>
  );
}
