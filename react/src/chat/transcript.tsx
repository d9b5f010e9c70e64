import { isToolUIPart, type UIMessage } from "ai";
import { type ReactNode, useEffect, useId } from "react";
import { type ChatSnapshot, isBusy } from "../core/chat.js";
import { useCell, usePilot } from "../provider/context.js";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";
import { Message } from "./message.js";
import { useFollow } from "./use-follow.js";

interface Props {
  snapshot: ChatSnapshot;
  /** Whether the user can see it. A closed panel keeps its chat mounted. */
  showing: boolean;
  /** What an empty chat shows. */
  children: ReactNode;
}

export function Transcript({ snapshot, showing, children }: Props): ReactNode {
  const { messages, status, notes } = snapshot;
  const labels = useLabels();
  const prompt = useCell(usePilot().chat.calls.prompt);
  const drawsPrompt = useNewestView(showing);
  const { scroller, following, follow } = useFollow();
  const last = messages.at(-1);
  const busy = isBusy(status);
  const thinking = status === "submitted" || (status === "streaming" && !showsActivity(last));

  const asked = messages.findLast(({ role }) => role === "user")?.id;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new message or question returns to the end
  useEffect(follow, [asked, prompt?.callId]);

  return (
    <div className="pilot-transcript">
      <div
        ref={scroller}
        className="pilot-scroller"
        role="log"
        aria-label={labels.conversation}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
      >
        <div className="pilot-messages">
          {messages.length === 0 && children}
          {messages.map((message) => {
            const live = busy && message === last && message.role === "assistant";
            return (
              <Message
                key={message.id}
                message={message}
                notes={notes}
                live={live}
                prompt={live ? prompt : undefined}
                drawsPrompt={live && drawsPrompt}
              />
            );
          })}
          {thinking && (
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

/** Counts this view as showing, and tells whether it is the one that draws prompts. */
function useNewestView(showing: boolean): boolean {
  const { views } = usePilot();
  const id = useId();
  useEffect(() => {
    if (!showing) return;
    views.set([...views.get(), id]);
    return () => views.set(views.get().filter((other) => other !== id));
  }, [views, id, showing]);
  return useCell(views).at(-1) === id;
}
