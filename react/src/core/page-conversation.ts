import type { UIMessage } from "ai";
import { type Cause, Conversation } from "./conversation.js";
import { callsOf, waitingCalls } from "./history.js";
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
      void this.runTurn(this.now.messages, (signal) => this.withLoop((it) => it.takeOver(signal)));
    } else {
      // If the code fails to load, the first message reports it.
      this.withLoop(async () => {}).catch(() => {});
    }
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
    if (this.now.status === "error") await this.runTurn(resumePoint(this.now.messages));
  }

  unsent(): UIMessage[] {
    const { messages, status } = this.now;
    if (status !== "error" && status !== "submitted") return [];
    const asked = messages.slice(messages.findLastIndex(({ role }) => role !== "user") + 1);
    return asked[0] ? asked : messages.slice(-1);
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
  }

  override stream(change: Partial<ChatSnapshot>): void {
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
      this.#onSave(this.#saved, this.id);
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
