import {
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { hasFocus } from "../core/dom.js";
import { queueOf } from "../core/queue.js";
import { isBusy } from "../core/snapshot.js";
import type { PilotLabels } from "../labels/index.js";
import { useCell, usePilot } from "../provider/context.js";
import { isTouchScreen, useFocusAfterRender } from "../provider/focus.js";
import { Labels } from "../provider/labels.js";
import { Styles } from "../provider/styles.js";
import actionsCss from "./actions.css?inline";
import { onAnswerKey } from "./answer-keys.js";
import chatCss from "./chat.css?inline";
import { ChatList } from "./chat-list.js";
import chatsCss from "./chats.css?inline";
import { ComponentsContext, type PilotComponents } from "./components.js";
import { Composer } from "./composer.js";
import { ErrorNote } from "./error-note.js";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";
import messageCss from "./message.css?inline";
import { QueuedMessages } from "./queued-messages.js";
import { Suggestions } from "./suggestions.js";
import { Transcript } from "./transcript.js";
import { useDeliberateClicks } from "./use-deliberate-clicks.js";
import { useFileDrop } from "./use-file-drop.js";
import { useSurface } from "./use-surface.js";

export interface ChatContent {
  /** What an empty chat says. */
  greeting?: ReactNode;
  /** Messages that the user can send with one click. */
  suggestions?: readonly string[];
  /** Keeps the suggestions on offer after the chat has begun. */
  keepSuggestions?: boolean;
  /** A short note that stays under the header. */
  notice?: ReactNode;
  labels?: PilotLabels;
  components?: PilotComponents;
}

interface Props extends ChatContent {
  /** Whether the user can see it. A closed panel keeps its chat mounted. */
  showing: boolean;
  /** Whether a dialog of the app's keeps the keys and the pointer from it. */
  isBlocked: boolean;
  onOpen?: () => void;
  onClose?: () => void;
}

/** What all four surfaces hold: a header, and the conversation or the list of chats. */
export function ChatBody({ labels, components, ...props }: Props): ReactNode {
  const { Link, MessageActions } = components ?? {};
  const given = useMemo(() => ({ Link, MessageActions }), [Link, MessageActions]);
  return (
    <Labels labels={labels}>
      <ComponentsContext.Provider value={given}>
        <Styles css={chatCss + chatsCss + messageCss + actionsCss} />
        <Content {...props} />
      </ComponentsContext.Provider>
    </Labels>
  );
}

function Content(props: Props): ReactNode {
  const { greeting, suggestions = [], keepSuggestions, notice } = props;
  const { showing, isBlocked, onOpen, onClose } = props;
  const scope = usePilot();
  const { chat } = scope;
  const snapshot = useCell(chat.snapshot);
  const account = useCell(chat.account);
  const opened = useCell(chat.opened);
  const { messages, status, error, chatId, isReconnecting } = snapshot;
  const root = useRef<HTMLDivElement>(null);
  const focus = useFocusAfterRender(root);
  const onClickCapture = useDeliberateClicks();
  const [listing, setListing] = useState(false);
  const [turns, setTurns] = useState(0);
  const onSent = useCallback(() => setTurns((count) => count + 1), []);
  const labels = useLabels();
  const ofThePage = useCell(scope.suggestions).flat();
  const isForemost = useSurface(showing, () => {
    setListing(false);
    onSent();
    onOpen?.();
  });
  const addFiles = useRef<(files: FileList) => void>(null);
  const [isDragging, dropProps] = useFileDrop((files) => {
    addFiles.current?.(files);
    toConversation();
  });

  const toConversation = useCallback(() => {
    setListing(false);
    focus(isTouchScreen() ? "[role=log]" : ".pilot-composer textarea");
  }, [focus]);

  const onTurn = useCallback(() => {
    onSent();
    toConversation();
  }, [onSent, toConversation]);

  /** For a button that goes away once it is used, and would take the focus with it. */
  const thenFocus = (action: () => unknown) => (): void => {
    action();
    onTurn();
  };

  useEffect(() => {
    if (!showing) setListing(false);
  }, [showing]);

  useEffect(
    () =>
      chat.account.subscribe(() => {
        if (hasFocus(root.current)) toConversation();
        else setListing(false);
      }),
    [chat, toConversation],
  );

  function onKeyDown(event: KeyboardEvent): void {
    onAnswerKey(event);
    if (!listing || event.key !== "Escape" || event.defaultPrevented) return;
    if (event.nativeEvent.isComposing) return;
    event.preventDefault();
    setListing(false);
    focus(".pilot-header button");
  }

  const offer = (texts: readonly string[], folds?: boolean) => (
    <Suggestions
      texts={[...new Set([...ofThePage, ...texts])]}
      folds={folds}
      busy={isBusy(status)}
      onChoose={(text) => {
        queueOf(chat).add({ text, files: [] });
        onTurn();
      }}
    />
  );

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the controls inside it
    <div
      ref={root}
      className="pilot-body"
      data-blocked={isBlocked}
      onClickCapture={onClickCapture}
      onKeyDown={onKeyDown}
      {...dropProps}
    >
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
            turns={turns}
            snapshot={snapshot}
            isForemost={isForemost}
            onTurn={onTurn}
          >
            <div className="pilot-empty">
              {account.noticedAt === opened && (
                <p className="pilot-quiet" role="status">
                  {labels.userChanged}
                </p>
              )}
              <div className="pilot-greeting">{greeting ?? labels.emptyState}</div>
              {offer(suggestions)}
            </div>
          </Transcript>
          <div className="pilot-footer-scroller">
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
              {messages.length > 0 && offer(keepSuggestions ? suggestions : [], true)}
              <QueuedMessages onTakenBack={toConversation} />
              <Composer status={status} addFiles={addFiles} isBlocked={isBlocked} onSent={onSent} />
            </div>
          </div>
        </div>
        {listing && <ChatList onOpened={toConversation} />}
        {isDragging && <div className="pilot-drop">{labels.dropFiles}</div>}
      </div>
    </div>
  );
}

const COVERED = { visibility: "hidden" } as const;
