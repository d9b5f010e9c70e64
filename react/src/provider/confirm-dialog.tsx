import { type ReactNode, useEffect, useId, useRef } from "react";
import type { Prompt } from "../core/calls.js";
import { toJson } from "../core/json.js";
import { Changes, Values } from "../values/values.js";
import { toWords } from "../values/words.js";

export interface ConfirmLabels {
  approve: string;
  cancel: string;
}

interface Props {
  prompt: Extract<Prompt, { kind: "confirm" }>;
  labels: Partial<ConfirmLabels> | undefined;
}

export function ConfirmDialog({ prompt: { props, replaces }, labels }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const id = useId();

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = dialog.current;
    element?.showModal();
    // No button has the focus, so a key that was meant for the message box answers nothing.
    body.current?.focus();
    return () => {
      element?.close();
      opener?.focus();
    };
  }, []);

  return (
    <dialog
      ref={dialog}
      className="pilot pilot-confirm"
      role="alertdialog"
      aria-labelledby={`${id}title`}
      aria-describedby={`${id}body`}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        // Browsers group dialogs that open without a click, and would close a modal chat as well.
        event.preventDefault();
        props.cancel();
      }}
      // The back gesture. StrictMode's rehearsal closes it too, but has reopened it by now.
      onClose={(event) => event.currentTarget.open || props.cancel()}
    >
      <h2 id={`${id}title`}>{toWords(props.name)}</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div ref={body} id={`${id}body`} className="pilot-confirm-body" tabIndex={0}>
        {props.description && <p>{props.description}</p>}
        {replaces ? (
          <Changes before={toJson(replaces.value)} after={toJson(props.input)} />
        ) : (
          <Values value={toJson(props.input)} />
        )}
      </div>
      <div className="pilot-confirm-buttons">
        <button type="button" className="pilot-button" onClick={props.cancel}>
          {labels?.cancel ?? "Cancel"}
        </button>
        <button
          type="button"
          className="pilot-button pilot-primary"
          // The second half of a double click would land on the next call's button.
          onClick={(event) => event.detail > 1 || props.approve()}
        >
          {labels?.approve ?? "Confirm"}
        </button>
      </div>
    </dialog>
  );
}
