import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from "react";
import { hasFocus } from "../core/dom.js";
import type { ChatSummary } from "../core/stored/chat-store.js";
import { fill } from "../provider/fill.js";
import { useFocusAfterRender } from "../provider/focus.js";
import { isComposing } from "./composer.js";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";

// The endpoint refuses a longer one.
const LONGEST_TITLE = 200;

interface Props {
  chat: ChatSummary;
  isCurrent: boolean;
  onOpen: (id: string) => void;
  onRename: (id: string, title: string) => Promise<boolean>;
  onDelete: (id: string) => Promise<boolean>;
}

export const ChatRow = memo(function ChatRow(props: Props): ReactNode {
  const { chat, isCurrent, onOpen, onRename, onDelete } = props;
  const labels = useLabels();
  const row = useRef<HTMLLIElement>(null);
  const focus = useFocusAfterRender(row);
  const [mode, setMode] = useState<"rename" | "delete">();
  const [draft, setDraft] = useState("");
  const [pending, setPending] = useState(false);
  const title = chat.title || labels.untitledChat;

  function finish(): void {
    setMode(undefined);
    if (hasFocus(row.current)) focus(`.pilot-${mode}`);
  }

  async function submit(): Promise<void> {
    if (pending) return;
    const next = draft.trim();
    if (mode === "rename" && (next === "" || next === chat.title)) return finish();
    setPending(true);
    const worked = await (mode === "rename" ? onRename(chat.id, next) : onDelete(chat.id));
    setPending(false);
    if (worked) finish();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!mode || isComposing(event)) return;
    const submits = event.key === "Enter" && event.target instanceof HTMLInputElement;
    if (!submits && event.key !== "Escape") return;
    event.preventDefault();
    if (!submits) finish();
    else if (!event.repeat) void submit();
  }

  if (!mode) {
    return (
      <li ref={row} data-id={chat.id}>
        <button
          type="button"
          className="pilot-open"
          aria-current={isCurrent || undefined}
          onClick={() => onOpen(chat.id)}
        >
          <bdi>{title}</bdi>{" "}
          {chat.waiting && (
            <>
              <span className="pilot-waits">{labels.chatWaiting}</span>{" "}
            </>
          )}
          <time dateTime={chat.updatedAt}>{when(chat.updatedAt, labels.locale)}</time>
        </button>
        <IconButton
          icon="edit"
          className="pilot-rename"
          label={fill(labels.renameChatButton, { title })}
          onClick={() => {
            setDraft(chat.title);
            setMode("rename");
            focus("input");
          }}
        />
        <IconButton
          icon="delete"
          className="pilot-delete"
          label={fill(labels.deleteChatButton, { title })}
          onClick={() => {
            setMode("delete");
            focus(".pilot-button");
          }}
        />
      </li>
    );
  }

  const question = fill(labels.deleteChatQuestion, { title });
  return (
    <li ref={row} data-id={chat.id} onKeyDown={onKeyDown}>
      <fieldset aria-label={mode === "delete" ? question : undefined}>
        {mode === "delete" ? (
          <p>{question}</p>
        ) : (
          <input
            dir="auto"
            enterKeyHint="done"
            maxLength={LONGEST_TITLE}
            aria-label={labels.chatTitleInput}
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
            onFocus={(event) => event.target.select()}
          />
        )}
        <div className="pilot-buttons">
          <button type="button" className="pilot-button" onClick={finish}>
            {labels.cancelButton}
          </button>
          <button
            type="button"
            className={`pilot-button ${mode === "delete" ? "pilot-danger" : "pilot-primary"}`}
            aria-disabled={pending}
            onClick={submit}
          >
            {mode === "delete" ? labels.deleteButton : labels.saveButton}
          </button>
        </div>
      </fieldset>
    </li>
  );
});

/** The time for today, and the date before that. */
function when(iso: string, locale: string | undefined): string {
  const [date, now] = [new Date(iso), new Date()];
  if (date.toDateString() === now.toDateString()) {
    return date.toLocaleTimeString(locale, { timeStyle: "short" });
  }
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(locale, { year, month: "short", day: "numeric" });
}
