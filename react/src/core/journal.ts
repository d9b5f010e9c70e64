import type { UIMessage } from "ai";
import { endedAs } from "./answers.js";
import { mapCalls, waitsForPage } from "./history.js";
import { type Call, type CallState, nextState, outcomeOf, stateOf } from "./outcomes.js";

/** What has become of a call. `ended` is its part, once that has a result. */
export interface Entry {
  state: CallState;
  ended?: Call;
}

/**
 * What this page knows to have started and finished, which an open call's part does not show. Only
 * the journal closes a call that has no result, and it does so by the table in `outcomes.ts`.
 */
export class Journal {
  onRecord: ((key: string, entry: Entry, before: CallState) => void) | undefined;
  readonly #states = new Map<string, CallState>();

  stateOf(call: Call, key: string): CallState {
    if (outcomeOf(call)) return stateOf(call);
    // An open call that needs nothing of the page is the endpoint's, which has started it.
    if (!waitsForPage(call) && call.state !== "approval-responded") return "running";
    return this.#states.get(key) ?? "waiting";
  }

  record(key: string, state: CallState, ended?: Call): void {
    const before = this.#states.get(key) ?? "waiting";
    this.#states.set(key, state);
    this.onRecord?.(key, { state, ended }, before);
  }

  /** Ends the open calls, so that nothing can run them later and the model learns their fate. */
  close(messages: UIMessage[]): UIMessage[] {
    return this.#end(messages, "close", () => true);
  }

  /** Ends those of the open calls of which nobody can say whether they started. */
  forget(messages: UIMessage[], picks: (call: Call) => boolean): UIMessage[] {
    return this.#end(messages, "forget", picks);
  }

  #end(
    messages: UIMessage[],
    event: "close" | "forget",
    picks: (call: Call) => boolean,
  ): UIMessage[] {
    return mapCalls(messages, (call, key) => {
      if (call.state === "input-streaming") return undefined;
      if (!picks(call)) return call;
      // The user's no that was never posted takes the form of one that was.
      if (outcomeOf(call))
        return call.state === "approval-responded"
          ? ({ ...call, state: "output-denied" } as Call)
          : call;
      const before = this.stateOf(call, key);
      const state = nextState(before, event);
      if (event === "close" && state !== before) this.record(key, state);
      return endedAs(call, state === "not_run" ? "cancelled" : "interrupted");
    });
  }
}
