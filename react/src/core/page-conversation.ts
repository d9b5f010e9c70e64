import type { UIMessage } from "ai";
import { type Cause, Conversation } from "./conversation.js";
import { approvedCalls, callsOf, nameOf, textOf, waitingCalls } from "./history.js";
import { loadTurnCode } from "./load.js";
import { replacedIn, withReplaced } from "./replaced.js";
import { restore, resumePoint } from "./saved.js";
import type { SharedJournal } from "./shared-journal.js";
import { type ChatSnapshot, isBusy } from "./snapshot.js";
import type { Transport } from "./transport.js";
import type { Host, TurnLoop } from "./turn-loop.js";
import { CUT_OFF, type Unfinished, unfinishedBy, withMark } from "./unfinished.js";

// Saving serialises the whole chat, which is too much for each frame.
const SAVE_MS = 1000;

export type Save = (messages: UIMessage[], chatId: string) => void;

/** A chat that the page keeps. Each request carries all of it, and the app saves it. */
export class PageConversation extends Conversation {
  readonly #transport: Transport;
  readonly #onSave: Save;
  #saved: UIMessage[];
  /** Why the last turn would count as unfinished, if the page closed now. */
  #unfinished: Unfinished | undefined;
  /** The same as it was saved, unless the newest save is not this page's. */
  #savedAs: string | undefined;
  #isCutOff = false;
  readonly #savedError: Error | undefined;
  #tabs: SharedJournal | undefined;
  #isMounted = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    host: Host,
    transport: Transport,
    saved: { id: string | null | undefined; messages: UIMessage[] | null | undefined },
    onSave: Save,
  ) {
    const restored = restore(saved.messages);
    const { messages, error } = restored;
    const chatId = saved.id ?? messages[0]?.id ?? null;
    super(host, { ...restored, chatId, replaced: replacedIn(messages) });
    this.#savedError = error;
    this.#unfinished = error && unfinishedBy(error);
    this.#transport = transport;
    this.#onSave = onSave;
    this.#saved = messages;
  }

  /** Asks the question that the chat was saved with, if any. A render may happen on a server. */
  onMounted(): void {
    if (this.#isMounted) return;
    this.#isMounted = true;
    if (this.now.status === "submitted" && !this.isBusy) {
      this.#takeOver();
    } else {
      // If the code fails to load, the first message reports it.
      this.withLoop(async () => {}).catch(() => {});
    }
  }

  #takeOver(): void {
    void this.runTurn(this.now.messages, (signal) => this.withLoop((it) => it.takeOver(signal)));
  }

  /** Nothing keeps a run going without its page. Other tabs keep their questions, unlike at a Stop. */
  onUnmounted(): void {
    this.#isMounted = false;
    this.#tabs?.stopListening();
    this.#isCutOff = !waitingCalls(this.now.messages)[0];
    this.stop();
    this.#isCutOff = false;
  }

  /** The connection stays open for the approved call in progress, so those behind it are withdrawn. */
  override stop(): void {
    const [, ...queued] = approvedCalls(this.now.messages);
    const approvals = queued.map((call) => ({
      approvalId: call.approval?.id,
      toolCallId: call.toolCallId,
      toolName: nameOf(call),
    }));
    // If this fails they run, and their cards say so.
    if (this.isBusy && this.#isMounted && queued[0])
      this.#transport.post({ op: "withdraw", approvals }).catch(() => {});
    super.stop();
  }

  override leave(): void {
    super.leave();
    this.#tabs?.stopListening();
  }

  protected resume(): Promise<void> {
    return this.runTurn(resumePoint(this.now.messages));
  }

  unsent(): UIMessage[] {
    const { status, messages } = this.now;
    if (this.replacement || (status !== "error" && status !== "submitted")) return [];
    // A saved chat has all but the user's approvals, which restoring it closes.
    if (approvedCalls(messages)[0]) return this.host.isSaved() ? messages.slice(-1) : [];
    return messages.slice(messages.findLastIndex(({ role }) => role !== "user") + 1);
  }

  protected override turnEnded(error: Error | undefined): void {
    super.turnEnded(error);
    if (error) this.#transport.report(error);
  }

  protected override ask(messages: UIMessage[], cause: Cause): Promise<void> {
    const kept = withReplaced(messages, this.journal.close(this.now.messages));
    this.now = { ...this.now, replaced: replacedIn(kept) };
    return super.ask(kept, cause);
  }

  protected async withLoop(act: (loop: TurnLoop) => Promise<void>): Promise<void> {
    const { SharedJournal, TurnLoop } = await loadTurnCode();
    this.loop ??= new TurnLoop(this, {
      exchange: (signal, loop) => this.#exchange(signal, loop),
      claim: async (call) => this.#tabs?.claim(call),
      claimApprovals: () => this.#tabs?.claimApprovals(),
    });
    if (this.host.isSaved()) this.#tabs ??= new SharedJournal(this, this.loop);
    if (this.#isMounted && !this.hasLeft) this.#tabs?.listen();
    await act(this.loop);
  }

  async #exchange(signal: AbortSignal, loop: TurnLoop): Promise<void> {
    const { sinceSummary } = await loadTurnCode();
    const fields = await this.fields();
    signal.throwIfAborted();
    const messages = sinceSummary(this.now.messages);
    const body = { id: this.id, trigger: "submit-message", ...fields, messages };
    const reply = loop.expectReply(signal);
    await reply.read(await loop.posting(() => this.#transport.post(body, reply.connection)));
    this.#tabs?.noteWaiting();
  }

  /** Shows what another tab has done. It is not saved, since that tab has the newer copy to save. */
  adopt(messages: UIMessage[]): void {
    if (this.#saved === this.now.messages) this.#saved = messages;
    this.#savedAs = undefined;
    this.update({ messages });
    const { status, error } = this.now;
    const isAtRest = status === "ready" || (status === "error" && error === this.#savedError);
    if (isAtRest && waitingCalls(messages)[0]) this.#takeOver();
  }

  override stream(change: Partial<ChatSnapshot>): void {
    const last = change.messages?.at(-1);
    // The old reply is the only record of what its calls did, so only a new one replaces it.
    if (last && (textOf(last) || callsOf(last)[0])) this.replacement = undefined;
    super.stream(change);
    // A call that a reload loses would run again, so only text may wait.
    if (progressOf(this.now.messages) !== progressOf(this.#saved)) this.saveIfChanged();
    else this.#timer ??= setTimeout(() => this.saveIfChanged(), SAVE_MS);
  }

  override update(change: Partial<ChatSnapshot>): void {
    super.update(change);
    this.saveIfChanged();
  }

  saveIfChanged(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { status, error } = this.now;
    if (status === "error" && !this.replacement) this.#unfinished = unfinishedBy(error as Error);
    else if (!this.replacement)
      this.#unfinished = isBusy(status) || this.#isCutOff ? CUT_OFF : undefined;
    const hasEnded = this.#savedAs !== undefined && this.#savedAs !== this.#ending;
    if (hasEnded || this.#saved !== this.#toSave) this.save();
  }

  get #toSave(): UIMessage[] {
    return (this.replacement?.before ?? this.now).messages;
  }

  get #ending(): string {
    return this.#unfinished?.message ?? "";
  }

  save(): void {
    if (this.hasLeft) return;
    this.#saved = this.#toSave;
    this.#savedAs = this.#ending;
    try {
      this.#onSave(withMark(this.#saved, this.#unfinished), this.id);
    } catch (error) {
      // Full storage is no reason to lose the turn.
      console.error("[agentickit-pai] onMessagesChange failed.", error);
    }
  }
}

/** Changes when a call of the last message starts or ends, or something comes with its result. */
function progressOf(messages: UIMessage[]): string {
  const last = messages.at(-1);
  const calls = callsOf(last).flatMap((call) =>
    call.state === "input-streaming" || ("preliminary" in call && call.preliminary)
      ? []
      : call.state,
  );
  return [calls, last?.parts.filter(({ type }) => type === "data-pilot-enclosure").length].join();
}
