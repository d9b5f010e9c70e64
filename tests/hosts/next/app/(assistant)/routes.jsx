"use client";

import { usePilotRoutes } from "@agentickit-pai/react";
import { useRouter } from "next/navigation";
import { routes } from "./pages";

export function Routes() {
  usePilotRoutes({ routes, navigate: useRouter().push });
  return null;
}
