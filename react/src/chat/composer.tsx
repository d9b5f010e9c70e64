import {
  type ClipboardEvent,
  type KeyboardEvent,
  memo,
  type ReactNode,
  type Ref,
  useEffect,
  useId,
  useImperativeHandle,
  useRef,
} from "react";
import { DOUBLE_CLICK_MS, queueOf } from "../core/queue.js";
import { type ChatStatus, isBusy } from "../core/snapshot.js";
import { usePicked, usePilot } from "../provider/context.js";
import { Attachment } from "./attachment.js";
import { IconButton } from "./icon.js";
import { useLabels } from "./labels.js";
import { TextBox } from "./text-box.js";
import { useAttachments } from "./use-attachments.js";
import { useDraft } from "./use-draft.js";

interface Props {
  status: ChatStatus;
  /** Is given the function that attaches files. */
  addFiles: Ref<(files: FileList) => void>;
  /** Whether a dialog of the app's keeps the keys and the pointer from the chat. */
  isBlocked: boolean;
  /** Called when a message goes at once, without waiting its turn. */
  onSent: () => void;
}

/** Enter during composition picks a candidate. Safari reports that only through the key code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === 229;
}

// It is not a <form>, so a chat can sit inside the form that it fills in.
export const Composer = memo(function Composer(props: Props): ReactNode {
  const { status, addFiles, isBlocked, onSent } = props;
  const { chat } = usePilot();
  const queue = queueOf(chat);
  const labels = useLabels();
  // Stop takes the place of Send, and a touch screen may not count a second tap as a double click.
  const sentAt = useRef(-DOUBLE_CLICK_MS);
  const input = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const attachments = useAttachments();
  const [text, setText] = useDraft(attachments);
  const { files } = attachments;

  const idle = !isBusy(status);
  const drafted = (text.trim() !== "" || files.length > 0) && !attachments.reading;
  // The user may answer a question in words instead.
  const answers = drafted && status === "waiting";
  const isConfirming = usePicked(chat.prompt, (prompt) => prompt?.kind === "confirm");
  const effect = isConfirming && files.length === 0 ? labels.sendDeclines : labels.sendCancels;
  const hint = isBlocked ? labels.behindDialog : status === "waiting" && effect;
  const hintId = useId();

  // A box that a server has rendered takes text before the page is hydrated, and React reports no change.
  useEffect(() => {
    const typed = input.current?.value;
    if (typed) setText(typed);
  }, [setText]);
  useImperativeHandle(addFiles, () => attachments.add);

  function send(): void {
    if (!drafted) return;
    const draft = { text: text.trim(), files };
    if (answers) void queue.sendNow(draft);
    else queue.add(draft);
    if (answers || idle) onSent();
    setText("");
    attachments.clear();
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    // A key that is still down was meant for the button that has just moved the focus here.
    if (!event.repeat) send();
  }

  function onPaste(event: ClipboardEvent): void {
    const { files: pasted, types } = event.clipboardData;
    // Office programs put a picture of the selection beside its text.
    if (pasted.length === 0 || (types.includes("text/html") && types.includes("text/plain")))
      return;
    event.preventDefault();
    void attachments.add(pasted);
  }

  return (
    <div className="pilot-composer">
      {hint && (
        <p id={hintId} className="pilot-hint">
          {hint}
        </p>
      )}
      {attachments.problem && (
        <p className="pilot-problem" role="alert">
          {attachments.problem}
        </p>
      )}
      {files.length > 0 && (
        <ul className="pilot-attachments">
          {files.map((file, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: one file may be attached twice
            <li key={at}>
              <Attachment file={file} />
              <IconButton
                icon="close"
                label={`${labels.removeButton} ${file.filename ?? labels.attachment}`}
                onClick={() => {
                  attachments.remove(file);
                  input.current?.focus();
                }}
              />
            </li>
          ))}
        </ul>
      )}
      <div className="pilot-composer-row">
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            if (currentTarget.files) void attachments.add(currentTarget.files);
            // Otherwise picking the same file again would be no change.
            currentTarget.value = "";
          }}
        />
        <IconButton
          icon="attach"
          label={labels.attachButton}
          onClick={() => picker.current?.click()}
        />
        <TextBox
          box={input}
          aria-label={labels.input}
          aria-describedby={hint ? hintId : undefined}
          aria-disabled={isBlocked || undefined}
          placeholder={labels.inputPlaceholder}
          value={text}
          onText={setText}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        {!idle && !answers && (
          <IconButton
            icon="stop"
            className={drafted ? "" : "pilot-send"}
            label={labels.stopButton}
            onClick={({ timeStamp }) => timeStamp - sentAt.current < DOUBLE_CLICK_MS || chat.stop()}
          />
        )}
        {(idle || drafted) && (
          <IconButton
            icon="send"
            className="pilot-send"
            label={labels.sendButton}
            inactive={!drafted}
            onClick={({ timeStamp }) => {
              sentAt.current = timeStamp;
              send();
            }}
          />
        )}
      </div>
    </div>
  );
});
