// A tab that reloads returns to its own chat, and a new tab to the newest of any tab.
const STORAGES = ["sessionStorage", "localStorage"] as const;

/** `ifNone` is for a browser that has shown no chat yet. */
export function lastChat(apiUrl: string, ifNone: string | null = null): string | null {
  try {
    const ids = STORAGES.map((storage) => globalThis[storage].getItem(keyOf(apiUrl)));
    return (ids.find((id) => id !== null) ?? ifNone) || null;
  } catch {
    // Storage can be blocked, and the chat is then found in the list.
    return null;
  }
}

export function rememberChat(apiUrl: string, id: string | null): void {
  try {
    for (const storage of STORAGES) globalThis[storage].setItem(keyOf(apiUrl), id ?? "");
  } catch {
    // The same holds when it is full.
  }
}

function keyOf(apiUrl: string): string {
  return `agentickit-pai:chat:${apiUrl}`;
}
