import { renderToString } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { Pilot, PilotChatView, PilotModal, PilotPopup, PilotSidebar } from "../src/index.js";

test.each([PilotChatView, PilotModal, PilotPopup, PilotSidebar])(
  "%o renders a saved chat with no browser",
  (Surface) => {
    const complaints = vi.spyOn(console, "error");
    const parts = [{ type: "text" as const, text: "**Hello**" }];
    const html = renderToString(
      <Pilot initialMessages={[{ id: "1", role: "assistant", parts }]}>
        <Surface />
      </Pilot>,
    );
    expect(html).toContain("<strong>Hello</strong>");
    expect(complaints).not.toHaveBeenCalled();
  },
);
