import { Pilot } from "@agentickit-pai/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Contact } from "./contact.js";
import { Copilot } from "./copilot.js";
import { Log } from "./log.js";
import { Members } from "./members.js";
import { Preferences } from "./preferences.js";
import { Todos } from "./todos.js";
import "./style.css";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Pilot>
      <main>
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
        <Log />
      </main>
      <Copilot />
    </Pilot>
  </StrictMode>,
);
