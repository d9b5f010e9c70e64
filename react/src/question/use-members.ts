import { useMemo } from "react";
import { waitingCalls } from "../core/history.js";
import type { Group } from "../core/prompt.js";
import { usePicked, usePilot } from "../provider/context.js";

/** The members of a group that still wait. Another tab may have answered some. */
export function useMembers(group: Group | undefined): Group["members"] | undefined {
  const waiting = usePicked(usePilot().chat.snapshot, ({ messages }) =>
    JSON.stringify(waitingCalls(messages).map(({ toolCallId }) => toolCallId)),
  );
  return useMemo(() => {
    const ids: string[] = JSON.parse(waiting);
    return group?.members.filter(({ callId }) => ids.includes(callId));
  }, [group, waiting]);
}
