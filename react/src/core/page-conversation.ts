import type { UIMessage } from "ai";
import { type Cause, Conversation } from "./conversation.js";
import { callsOf, textOf, waitingCalls } from "./history.js";
import { loadTurnCode } from "./load.js";
import { replacedIn, withReplaced } from "./replaced.js";
import { restore, resumePoint } from "./saved.js";
import type { SharedJournal } from "./shared-journal.js";
import type { ChatSnapshot } from "./snapshot.js";
import { sinceSummary } from "./summary.js";
import type { Transport } from "./transport.js";
import type { Host, TurnLoop } from "./turn-loop.js";

// Saving serialises the whole chat, which is too much for each frame.
const SAVE_MS = 1000;

export type Save = (messages: UIMessage[], chatId: string) => void;

/** A chat that the page keeps. Each request carries all of it, and the app saves it. */
export class PageConversation extends Conversation {
  readonly #transport: Transport;
  readonly #onSave: Save;
  #saved: UIMessage[];
  /** An edit or a regeneration whose reply has not begun: what it posts, and the chat before it. */
  #asked: UIMessage[] | undefined;
  #before: UIMessage[] | undefined;
  #tabs: SharedJournal | undefined;
  #isMounted = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    host: Host,
    transport: Transport,
    saved: { id: string | null | undefined; messages: UIMessage[] | null | undefined },
    onSave: Save,
  ) {
    const messages = restore(saved.messages);
    const status = waitingCalls(messages)[0] ? "submitted" : "ready";
    const chatId = saved.id ?? messages[0]?.id ?? null;
    super(host, { messages, status, chatId, replaced: replacedIn(messages) });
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
    this.stop();
  }

  override leave(): void {
    super.leave();
    this.#tabs?.stopListening();
  }

  async retry(): Promise<void> {
    if (this.now.status !== "error") return;
    const asked = this.#asked;
    if (!asked) return this.runTurn(resumePoint(this.now.messages));
    await this.ask([...this.now.messages.slice(0, asked.length - 1), ...asked.slice(-1)], {
      kind: "edit",
    });
  }

  unsent(): UIMessage[] {
    const { status } = this.now;
    const messages = this.#asked ?? this.now.messages;
    if (status !== "error" && status !== "submitted") return [];
    const asked = messages.slice(messages.findLastIndex(({ role }) => role !== "user") + 1);
    return asked[0] ? asked : messages.slice(-1);
  }

  protected override turnEnded(error: Error | undefined): void {
    if (error) this.#bringBack();
    else this.#letGo();
    super.turnEnded(error);
    if (error) this.#transport.report(error);
  }

  protected override endTurn(): UIMessage[] {
    this.#bringBack();
    this.#asked = undefined;
    return super.endTurn();
  }

  /** The old reply is the only record of what its calls did, so only a new one replaces it. */
  #bringBack(): void {
    const messages = this.#before;
    this.#before = undefined;
    if (messages) this.now = { ...this.now, messages, replaced: replacedIn(messages) };
  }

  #letGo(): void {
    // What was saved was the old reply, so this is new to the app.
    if (this.#before) this.#saved = this.#before;
    this.#before = this.#asked = undefined;
  }

  protected override ask(messages: UIMessage[], cause: Cause): Promise<void> {
    const before = this.journal.close(this.now.messages);
    const kept = withReplaced(messages, before);
    if (before[messages.length]) {
      this.#before = before;
      this.#asked = messages;
    }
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
    this.update({ messages });
    if (this.now.status === "ready" && waitingCalls(messages)[0]) this.#takeOver();
  }

  override stream(change: Partial<ChatSnapshot>): void {
    const last = change.messages?.at(-1);
    if (last && (textOf(last) || callsOf(last)[0])) this.#letGo();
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
    if (this.#saved !== this.now.messages) this.save();
  }

  save(): void {
    if (this.hasLeft) return;
    this.#saved = this.now.messages;
    try {
      this.#onSave(this.#before ?? this.#saved, this.id);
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
