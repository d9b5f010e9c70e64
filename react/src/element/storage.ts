// What the element carries to the next page. It reaches no other tab, and ends with this one.

// The app needs this storage too, and a browser gives both about 5 MB.
const MOST_CHARACTERS = 2_000_000;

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
  const text = JSON.stringify(value);
  try {
    // An older copy must not outlive a failure, since it may have a question that has been answered.
    sessionStorage.removeItem(keyOf(name, apiUrl));
    if (text.length <= MOST_CHARACTERS) sessionStorage.setItem(keyOf(name, apiUrl), text);
  } catch {
    // It is full or blocked.
  }
}

function keyOf(name: Name, apiUrl: string): string {
  return `agentickit-pai:${name}:${apiUrl}`;
}
