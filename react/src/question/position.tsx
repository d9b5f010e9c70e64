import { type ReactNode, useState } from "react";
import type { Chat } from "../core/chat.js";
import { type Call, callsOf, nameOf, waitsForPage } from "../core/history.js";
import { fromLastCalls } from "../core/last-step.js";
import { resultMarks } from "../core/marks.js";
import { outcomeOf } from "../core/outcomes.js";
import { usePilot } from "../provider/context.js";
import { fill } from "../provider/fill.js";
import { useConfirmLabel } from "./labels.js";

/** "1 of 3", or "1–2 of 3" for a group of that `size`, if the model's step has other questions. */
export function Position({ callId, size = 1 }: { callId: string; size?: number }): ReactNode {
  const { chat } = usePilot();
  const label = useConfirmLabel();
  const [calls] = useState(() => questionsOfStep(chat, callId));
  if (calls.length <= size) return null;
  const answered = calls.filter((call) => !waitsForPage(call)).length;
  const index = size > 1 ? `${answered + 1}–${answered + size}` : answered + 1;
  return (
    <span className="pilot-position">
      {fill(label("position"), { index, count: calls.length })}
    </span>
  );
}

function questionsOfStep(chat: Chat, openId: string): Call[] {
  const last = chat.snapshot.get().messages.at(-1);
  const tools = chat.registry.tools();
  function asks(call: Call): boolean {
    if (call.toolCallId === openId || resultMarks(call).answer) return true;
    // One with a result was answered before the questions that are asked again.
    if (call.approval) return !call.state.startsWith("output-");
    if (call.providerExecuted) return false;
    const outcome = outcomeOf(call);
    if (outcome) return outcome === "declined" || outcome === "cancelled";
    const tool = tools.get(nameOf(call))?.tool;
    return Boolean(tool?.mutating || tool?.renderAndWait);
  }
  return callsOf(last && fromLastCalls(last)).filter(asks);
}
