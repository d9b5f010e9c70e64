// An app under React Router, with a guard for unsaved changes. Its pages differ in their query.
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter, RouterProvider } from "react-router";

// With "lazy", the router listens to the history before the chat's code has loaded.
if (!location.hash.includes("lazy")) await import("./shop-layout.js");

const router = createBrowserRouter([
  {
    path: "/shop.html",
    HydrateFallback: () => null,
    loader: () => ({ load: crypto.randomUUID() }),
    lazy: () => import("./shop-layout.js"),
  },
]);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <RouterProvider router={router} />
  </StrictMode>,
);
