import { type Attributes, apiUrlOf } from "../attributes.js";
import { readStored } from "../storage.js";
import { openSavedChat, type SavedChat } from "./saved-chat.js";

// A page that crashed, or that this tab is a copy of, never says that it has gone.
const LONGEST_HANDOVER_MS = 1000;
const CHECK_MS = 20;

/** Waits until the chat can mount, and gives the saved chat of whoever is the user by then. */
export async function takeOver(
  settings: () => Attributes,
  composed: () => Promise<unknown> | undefined,
  ended: AbortSignal,
): Promise<SavedChat | undefined> {
  await lastPageGone(apiUrlOf(settings()));
  while (!ended.aborted) {
    const asked = { ...settings() };
    const saved = await openSavedChat(asked);
    await composed();
    if (asked.user === settings().user) return saved;
  }
  return undefined;
}

/** Back shows a cached page before the one that it leaves has stored its draft and its answers. */
async function lastPageGone(apiUrl: string): Promise<void> {
  for (let ms = 0; ms < LONGEST_HANDOVER_MS; ms += CHECK_MS) {
    if (!readStored<{ isMounted: true }>("mounted", apiUrl).isMounted) return;
    await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
  }
}
