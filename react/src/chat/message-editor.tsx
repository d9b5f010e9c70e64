import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { isComposing } from "./composer.js";
import { useLabels } from "./labels.js";
import { TextBox } from "./text-box.js";

interface Props {
  text: string;
  /** A message with files needs no text. */
  mayBeEmpty: boolean;
  onSave: (text: string) => void;
  onCancel: () => void;
}

export function MessageEditor({ text: before, mayBeEmpty, onSave, onCancel }: Props): ReactNode {
  const labels = useLabels();
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(before);
  const canSave = mayBeEmpty || text.trim() !== "";

  useEffect(() => {
    const end = box.current?.value.length ?? 0;
    box.current?.focus();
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
      <TextBox box={box} aria-label={labels.editInput} value={text} onText={setText} />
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
