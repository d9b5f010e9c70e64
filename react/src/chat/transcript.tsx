import { isToolUIPart, type UIMessage } from "ai";
import { Fragment, type ReactNode, useContext } from "react";
import { type ChatSnapshot, isBusy } from "../core/snapshot.js";
import { useCell, usePilot } from "../provider/context.js";
import { belongsOnCard, PromptOptionsContext } from "../provider/prompt-options.js";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";
import { Message } from "./message.js";
import { placeOfMark, SummaryMark } from "./summary-mark.js";
import { useFollow } from "./use-follow.js";

interface Props {
  /** Changes when another chat is opened. */
  chatKey: number;
  /** Counts the user's acts that ask for a reply, each of which returns the view to the end. */
  turns: number;
  snapshot: ChatSnapshot;
  /** Whether this is the chat that draws an open question. */
  isForemost: boolean;
  /** Called when a message's button starts a turn. It keeps its identity. */
  onTurn: () => void;
  /** What an empty chat shows. */
  children: ReactNode;
}

export function Transcript(props: Props): ReactNode {
  const { chatKey, turns, snapshot, isForemost, onTurn, children } = props;
  const { messages, status, notes, branches, earlier, isOpening } = snapshot;
  const labels = useLabels();
  const { chat } = usePilot();
  const prompt = useCell(chat.prompt);
  const { isStored } = useCell(chat.account);
  const options = useContext(PromptOptionsContext);
  const drawsPrompt = isForemost && prompt !== undefined && belongsOnCard(prompt, options);
  const { scroller, following, follow, release } = useFollow(`${chatKey} ${turns}`, prompt?.callId);
  const last = messages.at(-1);
  const busy = isBusy(status);
  const thinking = status === "submitted" || (status === "streaming" && !showsActivity(last));
  // Whatever the endpoint sends next ends it.
  const summarizing =
    status === "streaming" && last?.parts.at(-1)?.type === "data-pilot-summary-start";
  const mark = placeOfMark(messages);

  async function showEarlier(): Promise<void> {
    const list = scroller.current;
    const first = list?.querySelector(".pilot-message");
    if (!list || !first) return;
    // The button goes away with the last of them.
    list.focus({ preventScroll: true });
    release();
    const top = first.getBoundingClientRect().top;
    await chat.loadEarlier();
    requestAnimationFrame(() => {
      list.scrollTop += first.getBoundingClientRect().top - top;
    });
  }

  return (
    <div className="pilot-transcript">
      <div
        ref={scroller}
        className="pilot-scroller"
        role="log"
        aria-busy={isOpening}
        aria-label={labels.conversation}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
      >
        <div className="pilot-messages" data-busy={busy}>
          {isOpening && <p className="pilot-quiet pilot-opening">{labels.loading}</p>}
          {!isOpening && messages.length === 0 && status === "ready" && children}
          {earlier && (
            <button type="button" className="pilot-button pilot-earlier" onClick={showEarlier}>
              {labels.earlierButton}
            </button>
          )}
          {messages.map((message, at) => {
            const before = messages[at - 1];
            const isReply = message.role === "assistant" && before?.role === "user";
            const live = busy && message === last && message.role === "assistant";
            return (
              // The versions of a reply share a key, so that stepping between them keeps the focus.
              <Fragment key={`${chatKey} ${isReply ? `reply to ${before.id}` : message.id}`}>
                {at === mark?.at && !mark.afterCall && <SummaryMark />}
                <Message
                  summarizedTo={at === mark?.at ? mark.afterCall : undefined}
                  message={message}
                  notes={notes}
                  live={live ? status : undefined}
                  prompt={live ? prompt : undefined}
                  drawsPrompt={live && drawsPrompt}
                  branch={branches[message.id]}
                  // Without branches, regenerating an earlier reply would lose all that follows it.
                  canRegenerate={isReply && (isStored || message === last)}
                  onTurn={onTurn}
                  onSwitch={release}
                />
              </Fragment>
            );
          })}
          {summarizing && <p className="pilot-quiet">{labels.summarizing}</p>}
          {thinking && !summarizing && (
            <div className="pilot-thinking">
              <span className="pilot-hidden">{labels.thinking}</span>
              <i />
              <i />
              <i />
            </div>
          )}
        </div>
      </div>
      {!following && (
        <IconButton
          icon="down"
          className="pilot-latest"
          label={labels.latestButton}
          onClick={() => {
            follow();
            scroller.current?.focus();
          }}
        />
      )}
    </div>
  );
}

/** Whether the end of a message already shows that work is going on. */
function showsActivity(message: UIMessage | undefined): boolean {
  const part = message?.parts.at(-1);
  if (part && isToolUIPart(part)) return !part.state.startsWith("output-");
  return (part?.type === "text" || part?.type === "reasoning") && part.text.trim() !== "";
}
