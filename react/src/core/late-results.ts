import type { UIMessage } from "ai";
import { type Answer, answered } from "./answers.js";
import { type Call, callsOf, keyOf, mapCalls } from "./history.js";
import { resultMarks } from "./marks.js";
import { type CallEvent, type CallState, nextState, stateOf } from "./outcomes.js";

/** The event that each state of a call elsewhere stands for here. */
const EVENTS: Record<CallState, CallEvent | undefined> = {
  waiting: undefined,
  running: "forget",
  done: "succeed",
  failed: "fail",
  declined: "decline",
  not_run: "skip",
  unknown: "forget",
};

/** Whether a call that is in this state here changes, now that it is in that one elsewhere. */
export function isNews(here: CallState, elsewhere: CallState): boolean {
  const event = EVENTS[elsewhere];
  return event !== undefined && nextState(here, event) !== here;
}

/** The messages with the results that they lack and another copy of the chat has, and its undos. */
export function withKnown(messages: UIMessage[], other: UIMessage[]): UIMessage[] {
  const known = new Map(
    other.flatMap((message) => callsOf(message).map((call) => [keyOf(message, call), call])),
  );
  return mapCalls(messages, (call, key) => {
    const there = known.get(key);
    if (!there) return call;
    const isResult = stateOf(call) === "unknown" && ["done", "failed"].includes(stateOf(there));
    const isUndo =
      stateOf(call) === "done" && resultMarks(there).undone && !resultMarks(call).undone;
    return isResult || isUndo ? there : call;
  });
}

/** The call as the endpoint says that it ended, whatever this copy of the chat had made of it. */
export function withResultFrame(call: Call, { toolCallId: _, ...end }: ResultFrame): Call {
  const approved = end.state !== "output-denied";
  const approval = call.approval && { ...call.approval, approved };
  return answered({ ...call, approval } as Call, end);
}

/** The data of a `data-pilot-result` frame. */
export type ResultFrame = Answer & { toolCallId: string };
