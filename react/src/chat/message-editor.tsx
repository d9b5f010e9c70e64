import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { isComposing } from "./composer.js";
import { useLabels } from "./labels.js";
import { TextBox } from "./text-box.js";

interface Props {
  before: string;
  text: string;
  /** Whether the user has just opened it. One that comes back by itself leaves the focus alone. */
  takesFocus: boolean;
  /** A message with files needs no text. */
  mayBeEmpty: boolean;
  onText: (text: string) => void;
  onSave: (text: string) => void;
  onCancel: () => void;
}

export function MessageEditor(props: Props): ReactNode {
  const { before, text, takesFocus, mayBeEmpty, onText, onSave, onCancel } = props;
  const labels = useLabels();
  const box = useRef<HTMLTextAreaElement>(null);
  const canSave = mayBeEmpty || text.trim() !== "";

  // biome-ignore lint/correctness/useExhaustiveDependencies: only opening it moves the caret
  useEffect(() => {
    const end = box.current?.value.length ?? 0;
    if (takesFocus) box.current?.focus();
    box.current?.setSelectionRange(end, end);
  }, []);

  function save(): void {
    if (text.trim() === before.trim()) onCancel();
    else if (canSave) onSave(text.trim());
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const saves = event.key === "Enter" && !event.shiftKey && event.target === box.current;
    if (!saves && event.key !== "Escape") return;
    event.preventDefault();
    if (!saves) onCancel();
    // A key that is still down is the one that opened the editor.
    else if (!event.repeat) save();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the controls inside it
    <div className="pilot-editor" onKeyDown={onKeyDown}>
      <TextBox box={box} aria-label={labels.editInput} value={text} onText={onText} />
      <div className="pilot-buttons">
        <button type="button" className="pilot-button" onClick={onCancel}>
          {labels.cancelButton}
        </button>
        <button
          type="button"
          className="pilot-button pilot-primary"
          aria-disabled={!canSave}
          onClick={save}
        >
          {labels.saveButton}
        </button>
      </div>
    </div>
  );
}
