import type { ReactNode, Ref, TextareaHTMLAttributes } from "react";

interface Props extends TextareaHTMLAttributes<HTMLTextAreaElement> {
  box: Ref<HTMLTextAreaElement>;
  value: string;
  onText: (text: string) => void;
}

/** The box for a message. It grows with its text, of which the styles lay out a hidden copy. */
export function TextBox({ box, onText, ...props }: Props): ReactNode {
  return (
    <div className="pilot-input" data-text={props.value}>
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        enterKeyHint="send"
        onChange={(event) => onText(event.target.value)}
        {...props}
      />
    </div>
  );
}
