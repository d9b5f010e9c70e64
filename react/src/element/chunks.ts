/** The file of each bundle that loads on demand. The build fills it in. */
declare const PILOT_CHUNKS: Record<string, string>;

let failures = 0;

/** A bundle imports no other by name, so a storage may rename each of them. */
export async function importChunk<Module>(name: string): Promise<Module> {
  const file = PILOT_CHUNKS[name] as string;
  type Host = Element & { settings?: { chunks?: Record<string, string> } };
  const renamed = document.querySelector<Host>("pilot-chat[chunks]")?.settings?.chunks?.[file];
  const url = renamed ? new URL(renamed, document.baseURI) : new URL(file, import.meta.url);
  // Chromium remembers that a module's URL has failed. A query would spoil a signed URL.
  if (failures > 0) url.hash = String(failures);
  try {
    return await import(/* @vite-ignore */ url.href);
  } catch (error) {
    failures++;
    throw error;
  }
}
