import type { KeyboardEvent } from "react";
import { activeElement } from "../core/dom.js";

const BOX = ".pilot-composer textarea";
// A question's controls are inert while the user types, and the keys then pass them by.
const CONTROLS =
  ".pilot-guard:not([inert]) :is(button, a[href], input, select, textarea, [tabindex]):not(:disabled, [tabindex='-1'])";

/** Puts the open question's last control, which is Confirm, next to the message box. */
export function onAnswerKey(event: KeyboardEvent): void {
  const { key, code, currentTarget: chat } = event;
  const target = event.target as Element;
  // WebKit on Linux has no `key` for Shift+Tab.
  if (code === "Tab" && event.shiftKey && target.matches(BOX)) {
    for (const control of [...chat.querySelectorAll<HTMLElement>(CONTROLS)].reverse()) {
      control.focus();
      if (activeElement() === target) continue;
      event.preventDefault();
      return;
    }
  }
  // Someone who goes on typing means the box, and their next space must not press the button.
  const isTyping = /^\S$/u.test(key) && !event.ctrlKey && !event.metaKey;
  if (isTyping && target.matches(".pilot-question-buttons button"))
    chat.querySelector<HTMLElement>(BOX)?.focus();
}
