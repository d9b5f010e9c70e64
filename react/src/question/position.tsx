import { type ReactNode, useState } from "react";
import type { Chat } from "../core/chat.js";
import { type Call, callsOf, fromLastCalls, nameOf } from "../core/history.js";
import { resultMarks } from "../core/marks.js";
import { outcomeOf } from "../core/outcomes.js";
import { usePilot } from "../provider/context.js";
import { fill } from "../provider/fill.js";
import { useConfirmLabel } from "./labels.js";

/** "1 of 3", if the model's step has several questions. */
export function Position({ callId }: { callId: string }): ReactNode {
  const { chat } = usePilot();
  const label = useConfirmLabel();
  const [ids] = useState(() => questionsOfStep(chat, callId));
  if (ids.length < 2) return null;
  return (
    <span className="pilot-position">
      {fill(label("position"), { index: ids.indexOf(callId) + 1, count: ids.length })}
    </span>
  );
}

function questionsOfStep(chat: Chat, openId: string): string[] {
  const last = chat.snapshot.get().messages.at(-1);
  const tools = chat.registry.tools();
  function asks(call: Call): boolean {
    if (call.toolCallId === openId || call.approval || resultMarks(call).answer) return true;
    if (call.providerExecuted) return false;
    const outcome = outcomeOf(call);
    if (outcome) return outcome === "declined" || outcome === "cancelled";
    const tool = tools.get(nameOf(call))?.tool;
    return Boolean(tool?.mutating || tool?.renderAndWait);
  }
  return callsOf(last && fromLastCalls(last))
    .filter(asks)
    .map(({ toolCallId }) => toolCallId);
}
