import type { UIMessage } from "ai";
import { endedAs } from "./answers.js";
import { approvedCalls, type Call, keyOf, mapCalls, waitingCalls } from "./history.js";
import type { Entry } from "./journal.js";
import { isNews } from "./late-results.js";
import { type CallState, type Outcome, outcomeOf } from "./outcomes.js";
import { isBusy } from "./snapshot.js";
import { askedAgain, type OpenChat, PROMPT_SECONDS, type TurnLoop } from "./turn-loop.js";

const PREFIX = "agentickit-pai:call:";
const KEPT_MS = 30 * 24 * 3_600_000;
const MOST_KEPT = 500;
// Another tab sees a write to localStorage a moment later, so a lock outlasts its handler.
const LOCK_MS = 10_000;

/** How a call ends here when only its state elsewhere is known. */
const OUTCOMES: Partial<Record<CallState, Outcome>> = {
  done: "approval_spent",
  failed: "failed",
  declined: "declined",
  not_run: "cancelled",
};

/**
 * The journal of a chat that the app saves, as all tabs of a browser share it, so that no copy of
 * the chat runs a call again. Tabs that are open tell each other a call's result. Only its id and
 * its state go to disk, for those that open later.
 */
export class SharedJournal {
  readonly #chat: OpenChat & { adopt(messages: UIMessage[]): void };
  readonly #loop: TurnLoop;
  readonly #heard = new Map<string, Entry>();
  readonly #locks = new Map<string, () => void>();
  #channel: BroadcastChannel | undefined;

  constructor(chat: OpenChat & { adopt(messages: UIMessage[]): void }, loop: TurnLoop) {
    this.#chat = chat;
    this.#loop = loop;
    chat.journal.onRecord = (key, entry, before) => this.#share(key, entry, before);
    for (const [key] of this.#waiting()) {
      const isPrompt = Date.now() - (read(key)?.at ?? 0) < PROMPT_SECONDS * 1000;
      if (!isPrompt) loop.mustAsk.add(key);
    }
  }

  listen(): void {
    if (this.#channel) return;
    this.#channel = new BroadcastChannel(PREFIX);
    this.#channel.onmessage = ({ data }) => {
      if (!this.#chat.now.messages.some(({ id }) => data?.key?.startsWith(`${id} `))) return;
      this.#heard.set(data.key, data.entry);
      this.#catchUp();
    };
    this.#catchUp();
  }

  stopListening(): void {
    this.#channel?.close();
    this.#channel = undefined;
    this.#heard.clear();
  }

  /** Keeps the time at which browser calls came, by which a reload is known to be prompt. */
  noteWaiting(): void {
    for (const [key, call] of this.#waiting()) if (!call.approval) write(key, "waiting");
    sweep();
  }

  /** Rejects unless no other tab has started or ended the call. Its result ends the claim. */
  async claim(call: Call): Promise<() => void> {
    const release = await this.#take(call, waitingCalls);
    if (!release) throw new Error("Another tab has this call.");
    return release;
  }

  /** Tells whether the approvals that are still unsent are this tab's to post. They go together. */
  async claimApprovals(): Promise<boolean> {
    const { now, journal } = this.#chat;
    const last = now.messages.at(-1) as UIMessage;
    const call = approvedCalls([last]).find(
      (it) => journal.stateOf(it, keyOf(last, it)) === "waiting",
    );
    if (!call) return true;
    const release = await this.#take(call, approvedCalls);
    release?.();
    return release !== undefined;
  }

  /** Locks a call, unless it is no longer among the `open` ones once the other tabs are heard. */
  async #take(call: Call, open: typeof waitingCalls): Promise<(() => void) | undefined> {
    const key = keyOf(this.#chat.now.messages.at(-1) as UIMessage, call);
    const unlock = this.#locks.get(key) ?? (await lock(PREFIX + key));
    if (unlock) this.#locks.set(key, unlock);
    else if (!this.#hasBegun(key)) this.#heard.set(key, { state: "running" });
    this.#catchUp();
    const { messages } = this.#chat.now;
    if (open(messages).some((it) => keyOf(messages.at(-1) as UIMessage, it) === key))
      return () =>
        void setTimeout(() => this.#locks.get(key) === unlock && this.#unlock(key), LOCK_MS);
    this.#unlock(key);
  }

  #unlock(key: string): void {
    this.#locks.get(key)?.();
    this.#locks.delete(key);
  }

  #waiting(): [key: string, call: Call][] {
    const { messages } = this.#chat.now;
    return waitingCalls(messages).map((call) => [keyOf(messages.at(-1) as UIMessage, call), call]);
  }

  #lookUp(key: string): Entry | undefined {
    return this.#heard.get(key) ?? read(key);
  }

  #hasBegun(key: string): boolean {
    return (this.#lookUp(key)?.state ?? "waiting") !== "waiting";
  }

  #share(key: string, entry: Entry, before: CallState): void {
    const isRefusal = entry.state === "not_run" || entry.state === "declined";
    if (isRefusal && before === "waiting") {
      // A chat that is being left closes its calls, which is not the user's answer to them.
      if (!this.#channel) return;
      // A tab that never started a call has no proof that no other did.
      if (this.#hasBegun(key)) return void queueMicrotask(() => this.#catchUp());
    }
    if (entry.state === "waiting") this.#unlock(key);
    this.#heard.delete(key);
    write(key, entry.state);
    // A result may come after its chat was left.
    const channel = this.#channel ?? new BroadcastChannel(PREFIX);
    channel.postMessage({ key, entry });
    if (channel !== this.#channel) channel.close();
  }

  #catchUp(): void {
    const { journal, now, events } = this.#chat;
    const waiting = this.#waiting();
    // A question can open again until the model has been asked to go on from it.
    const parts = !isBusy(now.status) || waiting[0] ? (now.messages.at(-1)?.parts ?? []) : [];
    const step = parts.slice(parts.findLastIndex(({ type }) => type === "step-start") + 1);
    const messages = mapCalls(now.messages, (call, key) => {
      const here = journal.stateOf(call, key);
      const entry = here === "running" || here === "done" ? undefined : this.#lookUp(key);
      // An approval goes back to waiting when its request ran nothing, and Retry may yet run it.
      if (entry?.state === "waiting")
        return here === "unknown" && call.approval && step.includes(call) ? askedAgain(call) : call;
      const ended = entry && endOf(call, here, entry);
      if (ended && !entry.ended) events.restored.push(call.toolCallId);
      return ended ?? call;
    });
    if (messages.every((message, at) => message === now.messages[at])) return;
    this.#chat.adopt(messages);
    if (this.#waiting().length < waiting.length) this.#loop.onOvertaken();
  }
}

/** How a call ends by what the other tabs know of it, unless that is no news. */
function endOf(call: Call, here: CallState, { state, ended }: Entry): Call | undefined {
  // A no in this tab says nothing of a call that another tab had started.
  const isOwnNo = outcomeOf(call) === "cancelled" || outcomeOf(call) === "declined";
  const hasStarted = state !== "not_run" && state !== "declined";
  const isWithheld = here === "unknown" && state === "declined";
  if (!isNews(here, state) && !(isOwnNo && hasStarted) && !isWithheld) return undefined;
  return ended ?? endedAs(call, OUTCOMES[state] ?? "interrupted");
}

/** Resolves with the way to release the lock, or with nothing if another tab has it. */
function lock(name: string): Promise<(() => void) | undefined> {
  return new Promise<(() => void) | undefined>((resolve, reject) => {
    const hold = (held: unknown) => new Promise<void>((end) => (held ? resolve(end) : end()));
    navigator.locks
      .request(name, { ifAvailable: true }, hold)
      .then(() => resolve(undefined), reject);
    // Only a secure context that may use storage has locks. Elsewhere, the journal alone decides.
  }).catch(() => () => {});
}

function read(key: string): (Entry & { at: number }) | undefined {
  try {
    const [state, at] = localStorage.getItem(PREFIX + key)?.split(" ") ?? [];
    return at ? { state: state as CallState, at: Number(at) } : undefined;
  } catch {
    // Storage can be blocked. Tabs that are open still tell each other.
    return undefined;
  }
}

function write(key: string, state: CallState): void {
  try {
    // If the storage is full, no entry is better than an earlier state.
    localStorage.removeItem(PREFIX + key);
    localStorage.setItem(PREFIX + key, `${state} ${Date.now()}`);
  } catch {
    // It is full or blocked.
  }
}

function sweep(): void {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const entries = keys.map((key) => ({ key, at: read(key.slice(PREFIX.length))?.at || 0 }));
    for (const [rank, { key, at }] of entries.sort((a, b) => b.at - a.at).entries()) {
      if (rank >= MOST_KEPT || Date.now() - at > KEPT_MS) localStorage.removeItem(key);
    }
  } catch {
    // It is blocked.
  }
}
