import { Pilot } from "@agentickit-pai/react";
import { type MouseEvent, StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { Chats } from "./chats.js";
import { Contact } from "./contact.js";
import { Copilot } from "./copilot.js";
import { Ideas } from "./ideas.js";
import { Log } from "./log.js";
import { readMembers } from "./member-list.js";
import { Members } from "./members.js";
import { Preferences } from "./preferences.js";
import { Todos } from "./todos.js";
import "./style.css";

/** A double click presses one button once, even if another has moved under its second half. */
function ignoreRepeats(event: MouseEvent) {
  if (event.detail > 1 && (event.target as Element).closest("button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

function App() {
  // Until it is set, the sidebar is open, except on a phone.
  const [open, setOpen] = useState<boolean>();
  return (
    <Pilot chats onToolResult={({ name }) => name.endsWith("share_list") && readMembers()}>
      {/* The chat comes first, so that the keyboard reaches it before the cards' many controls. */}
      <Copilot open={open} onOpenChange={setOpen} />
      <main onClickCapture={ignoreRepeats}>
        <header>
          <h1>Today</h1>
          <p>A React page, and a copilot in Python that can work it.</p>
        </header>
        <div className="cards">
          <div>
            <Todos />
            <Members />
          </div>
          <div>
            <Contact />
            <Preferences />
          </div>
        </div>
        <div className="server">
          <Chats onOpen={() => setOpen(true)} />
          <Log />
        </div>
      </main>
      <Ideas />
    </Pilot>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
