// The calls whose result the app has been told of. A turn that outlasts its page brings them to the next one again.

// Only those of a turn that is still going on can come again.
const MOST_CALLS = 500;

export function readTold(apiUrl: string): string[] {
  try {
    return [...JSON.parse(sessionStorage.getItem(keyOf(apiUrl)) ?? "[]")];
  } catch {
    // Storage can be blocked, or hold something else.
    return [];
  }
}

/** It adds to what is there, since a page that Back revives knows nothing of the later ones. */
export function addTold(apiUrl: string, told: Set<string>): void {
  if (told.size === 0) return;
  const all = [...new Set([...readTold(apiUrl), ...told])];
  try {
    sessionStorage.setItem(keyOf(apiUrl), JSON.stringify(all.slice(-MOST_CALLS)));
  } catch {
    // It is full or blocked.
  }
}

function keyOf(apiUrl: string): string {
  return `agentickit-pai:told:${apiUrl}`;
}
