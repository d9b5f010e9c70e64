import type { UIMessage } from "ai";
import { callsOf, nameOf } from "./history.js";
import { inputOf, resultMarks } from "./marks.js";
import { type Outcome, outcomeOf, stateOf } from "./outcomes.js";
import type { ReplacedCall } from "./snapshot.js";

export const MOST_REPLACED = 50;

/** The calls of these messages whose effect may outlast them, newest first. */
export function callsReplaced(messages: UIMessage[]): ReplacedCall[] {
  return messages
    .flatMap(callsOf)
    .filter((call) => ["done", "unknown"].includes(stateOf(call)) && !resultMarks(call).undone)
    .map((call) => ({
      name: nameOf(call),
      input: inputOf(call),
      outcome: outcomeOf(call) as Outcome,
    }))
    .reverse();
}

/** A chat that the page holds has no branches, so the message that was asked again keeps the calls. */
export function withReplaced(messages: UIMessage[], before: UIMessage[]): UIMessage[] {
  const asked = messages.at(-1) as UIMessage;
  const dropped = before.slice(messages.length - 1);
  const pilotReplaced = [...callsReplaced(dropped), ...replacedIn(dropped)].slice(0, MOST_REPLACED);
  const metadata = { ...(asked.metadata as object), pilotReplaced };
  return pilotReplaced[0] ? messages.with(-1, { ...asked, metadata }) : messages;
}

export function replacedIn(messages: UIMessage[]): ReplacedCall[] {
  return messages
    .toReversed()
    .flatMap((it) => (it.metadata as { pilotReplaced?: ReplacedCall[] })?.pilotReplaced ?? []);
}
