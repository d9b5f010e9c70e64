import { type ReactNode, useMemo, useRef } from "react";
import { isBusy } from "../core/chat.js";
import { useCell, usePilot } from "../provider/context.js";
import { Styles } from "../provider/styles.js";
import chatCss from "./chat.css?inline";
import { Composer } from "./composer.js";
import { IconButton } from "./icon.js";
import { LabelsContext, type PilotLabels, withDefaults } from "./labels.js";
import messageCss from "./message.css?inline";
import { Transcript } from "./transcript.js";

export interface PilotChatViewProps {
  /** What an empty chat says. */
  greeting?: ReactNode;
  /** Messages that the user can send with one click. */
  suggestions?: readonly string[];
  /** Keeps the suggestions on offer after the chat has begun. */
  keepSuggestions?: boolean;
  /** A short note that stays under the header. */
  notice?: ReactNode;
  labels?: Partial<PilotLabels>;
  className?: string;
}

/** The chat alone. It fills the box that you put it in. */
export function PilotChatView({ className = "", ...props }: PilotChatViewProps): ReactNode {
  return (
    <section
      className={`pilot pilot-view ${className}`}
      aria-label={withDefaults(props.labels).title}
    >
      <ChatBody {...props} showing />
    </section>
  );
}

interface ChatBodyProps extends Omit<PilotChatViewProps, "className"> {
  showing: boolean;
  onClose?: () => void;
}

export function ChatBody(props: ChatBodyProps): ReactNode {
  const { greeting, suggestions = [], keepSuggestions, notice, showing, onClose } = props;
  const { chat } = usePilot();
  const snapshot = useCell(chat.snapshot);
  const { messages, status, error } = snapshot;
  const input = useRef<HTMLTextAreaElement>(null);
  // Labels are usually written inline, and a new object must not render every message again.
  const labelsKey = JSON.stringify(props.labels ?? {});
  const labels = useMemo(() => withDefaults(JSON.parse(labelsKey)), [labelsKey]);

  /** For a button that goes away once it is used, and would take the focus with it. */
  const thenFocus = (action: () => unknown) => (): void => {
    action();
    // On a touch screen the keyboard would come up and cover the reply.
    if (!window.matchMedia?.("(pointer: coarse)").matches) input.current?.focus();
  };

  const busy = isBusy(status);
  const offered = suggestions.length > 0 && (
    <div className="pilot-suggestions">
      {[...new Set(suggestions)].map((text) => (
        <button
          key={text}
          type="button"
          aria-disabled={busy}
          onClick={busy ? undefined : thenFocus(() => chat.sendMessage(text))}
        >
          {text}
        </button>
      ))}
    </div>
  );

  return (
    <LabelsContext.Provider value={labels}>
      <Styles css={chatCss + messageCss} />
      <div className="pilot-header">
        <h2>{labels.title}</h2>
        {messages.length > 0 && (
          <IconButton
            icon="newChat"
            label={labels.newChatButton}
            onClick={thenFocus(chat.newChat)}
          />
        )}
        {onClose && <IconButton icon="close" label={labels.closeButton} onClick={onClose} />}
      </div>
      {notice && <div className="pilot-notice">{notice}</div>}
      <Transcript snapshot={snapshot} showing={showing}>
        <div className="pilot-empty">
          <div className="pilot-greeting">{greeting ?? labels.emptyState}</div>
          {offered}
        </div>
      </Transcript>
      <div className="pilot-footer">
        {error && (
          <div className="pilot-error" role="alert">
            <span>{error.message}</span>
            <button type="button" className="pilot-button" onClick={thenFocus(chat.retry)}>
              {labels.retryButton}
            </button>
          </div>
        )}
        {keepSuggestions && messages.length > 0 && offered}
        <Composer status={status} input={input} />
      </div>
    </LabelsContext.Provider>
  );
}
