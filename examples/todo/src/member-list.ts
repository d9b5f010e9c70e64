import { useSyncExternalStore } from "react";
import { z } from "zod";

export const Member = z.object({ email: z.string(), can_edit: z.boolean() });
type Member = z.infer<typeof Member>;

const changes = new EventTarget();
let members: Member[] = [];
let reading: AbortController | undefined;

/** Reads the server's list again. A failure keeps the last one. */
export async function readMembers() {
  reading?.abort();
  reading = new AbortController();
  try {
    const response = await fetch("/api/members", { signal: reading.signal });
    if (response.ok) members = await response.json();
    changes.dispatchEvent(new Event("change"));
  } catch {}
}

/** Returns whether the server did it. */
export async function removeMember(email: string): Promise<boolean> {
  const url = `/api/members?${new URLSearchParams({ email })}`;
  const response = await fetch(url, { method: "DELETE" }).catch(() => undefined);
  await readMembers();
  return response?.ok ?? false;
}

function subscribe(onChange: () => void) {
  changes.addEventListener("change", onChange);
  return () => changes.removeEventListener("change", onChange);
}

export function useMembers(): Member[] {
  return useSyncExternalStore(subscribe, () => members);
}
