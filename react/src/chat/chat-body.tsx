import {
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { isBusy } from "../core/snapshot.js";
import { useCell, usePilot } from "../provider/context.js";
import { isTouchScreen, useFocusAfterRender } from "../provider/focus.js";
import { Styles } from "../provider/styles.js";
import chatCss from "./chat.css?inline";
import { ChatList } from "./chat-list.js";
import chatsCss from "./chats.css?inline";
import { Composer } from "./composer.js";
import { ErrorNote } from "./error-note.js";
import { IconButton } from "./icon.js";
import { LabelsContext, type PilotLabels, withDefaults } from "./labels.js";
import messageCss from "./message.css?inline";
import { Transcript } from "./transcript.js";
import { useDeliberateClicks } from "./use-deliberate-clicks.js";

export interface ChatContent {
  /** What an empty chat says. */
  greeting?: ReactNode;
  /** Messages that the user can send with one click. */
  suggestions?: readonly string[];
  /** Keeps the suggestions on offer after the chat has begun. */
  keepSuggestions?: boolean;
  /** A short note that stays under the header. */
  notice?: ReactNode;
  labels?: Partial<PilotLabels>;
}

interface Props extends ChatContent {
  showing: boolean;
  onClose?: () => void;
}

/** What all four surfaces hold: a header, and the conversation or the list of chats. */
export function ChatBody(props: Props): ReactNode {
  const { greeting, suggestions = [], keepSuggestions, notice, showing, onClose } = props;
  const { chat } = usePilot();
  const snapshot = useCell(chat.snapshot);
  const account = useCell(chat.account);
  const opened = useCell(chat.opened);
  const { messages, status, error, chatId, isReconnecting } = snapshot;
  const root = useRef<HTMLDivElement>(null);
  const focus = useFocusAfterRender(root);
  const onClickCapture = useDeliberateClicks();
  const [listing, setListing] = useState(false);
  // Labels are usually written inline, and a new object must not render every message again.
  const labelsKey = JSON.stringify(props.labels ?? {});
  const labels = useMemo(() => withDefaults(JSON.parse(labelsKey)), [labelsKey]);

  const toConversation = useCallback(() => {
    setListing(false);
    focus(isTouchScreen() ? "[role=log]" : ".pilot-composer textarea");
  }, [focus]);

  /** For a button that goes away once it is used, and would take the focus with it. */
  const thenFocus = (action: () => unknown) => (): void => {
    action();
    toConversation();
  };

  useEffect(() => {
    if (!showing) setListing(false);
  }, [showing]);

  useEffect(
    () =>
      chat.account.subscribe(() => {
        if (root.current?.contains(document.activeElement)) toConversation();
        else setListing(false);
      }),
    [chat, toConversation],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (!listing || event.key !== "Escape" || event.defaultPrevented) return;
    if (event.nativeEvent.isComposing) return;
    event.preventDefault();
    setListing(false);
    focus(".pilot-header button");
  }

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
      <Styles css={chatCss + chatsCss + messageCss} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the controls inside it */}
      <div ref={root} className="pilot-body" onClickCapture={onClickCapture} onKeyDown={onKeyDown}>
        <div className="pilot-header">
          {account.isStored && (
            <IconButton
              key={String(listing)}
              icon={listing ? "previous" : "chats"}
              label={listing ? labels.backButton : labels.chats}
              onClick={listing ? toConversation : () => setListing(true)}
            />
          )}
          <h2>{listing ? labels.chats : labels.title}</h2>
          {(listing || messages.length > 0 || (account.isStored && chatId !== null)) && (
            <IconButton
              icon="newChat"
              label={labels.newChatButton}
              onClick={thenFocus(chat.newChat)}
            />
          )}
          {onClose && <IconButton icon="close" label={labels.closeButton} onClick={onClose} />}
        </div>
        {notice && <div className="pilot-notice">{notice}</div>}
        {/* The key drops the last user's draft and attachments. */}
        <div key={account.key} className="pilot-stack">
          <div className="pilot-conversation" style={listing ? COVERED : undefined}>
            <Transcript
              chatKey={opened}
              snapshot={snapshot}
              showing={showing}
              onTurn={toConversation}
            >
              <div className="pilot-empty">
                {account.noticedAt === opened && (
                  <p className="pilot-quiet" role="status">
                    {labels.userChanged}
                  </p>
                )}
                <div className="pilot-greeting">{greeting ?? labels.emptyState}</div>
                {offered}
              </div>
            </Transcript>
            <div className="pilot-footer">
              <div role="status" className="pilot-reconnecting">
                {isReconnecting && <p className="pilot-quiet">{labels.reconnecting}</p>}
              </div>
              {error && (
                <ErrorNote
                  error={error}
                  onRetry={status === "error" ? thenFocus(chat.retry) : undefined}
                />
              )}
              {keepSuggestions && messages.length > 0 && offered}
              <Composer status={status} />
            </div>
          </div>
          {listing && <ChatList onOpened={toConversation} />}
        </div>
      </div>
    </LabelsContext.Provider>
  );
}

const COVERED = { visibility: "hidden" } as const;
