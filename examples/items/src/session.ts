import { QueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";

export interface Session {
  token: string;
  user_id: string;
  name: string;
}

export const queryClient = new QueryClient();
const changes = new EventTarget();
let session: Session | null = JSON.parse(sessionStorage.getItem("session") ?? "null");

export function setSession(next: Session | null) {
  session = next;
  sessionStorage.setItem("session", JSON.stringify(next));
  // The next user must not see the last one's data.
  queryClient.clear();
  changes.dispatchEvent(new Event("change"));
}

function subscribe(onChange: () => void) {
  changes.addEventListener("change", onChange);
  return () => changes.removeEventListener("change", onChange);
}

export function useSession() {
  return useSyncExternalStore(subscribe, () => session);
}

export function authHeaders(): Record<string, string> {
  return session ? { Authorization: `Bearer ${session.token}` } : {};
}

export async function api<Result>(method: string, path: string, body?: object): Promise<Result> {
  const sentAs = session;
  const headers = { ...authHeaders(), "Content-Type": "application/json" };
  const response = await fetch(`/api${path}`, { method, headers, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  if (response.status === 401 && session === sentAs) setSession(null);
  throw new Error(typeof answer?.detail === "string" ? answer.detail : "That did not work.");
}
