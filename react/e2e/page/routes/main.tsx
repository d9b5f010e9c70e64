// One app under each router.
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { query } from "../query.js";

const isTanStack = query.get("router") === "tanstack";
history.replaceState(null, "", query.has("base") ? "/store/" : "/");
const { App } = await (isTanStack ? import("./tanstack.js") : import("./react-router.js"));

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
