// What the element carries to the next page. It reaches no other tab, and ends with this one.

type Name = "element" | "mounted" | "saved-chat" | "typed";

export function readStored<Value>(name: Name, apiUrl: string): Partial<Value> {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name, apiUrl)) ?? "null") ?? {};
  } catch {
    // Storage can be blocked, or hold something else.
    return {};
  }
}

export function writeStored(name: Name, apiUrl: string, value: object): void {
  writeText(name, apiUrl, JSON.stringify(value));
}

/** Tells whether it could. */
export function writeText(name: Name, apiUrl: string, json: string): boolean {
  try {
    // An older copy must not outlive a failure, since it may have a question that has been answered.
    sessionStorage.removeItem(keyOf(name, apiUrl));
    sessionStorage.setItem(keyOf(name, apiUrl), json);
    return true;
  } catch {
    // It is full or blocked.
    return false;
  }
}

function keyOf(name: Name, apiUrl: string): string {
  return `agentickit-pai:${name}:${apiUrl}`;
}
