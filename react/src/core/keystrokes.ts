// A tool's effects may move the focus, and the user's next keys would then land in the app.
import { closest, contains, targetOf } from "./dom.js";

// Someone who stops for longer has had time to see what the page now shows.
const PAUSE_MS = 1500;
const CHECK_MS = 50;
// These close when they lose the focus, or take it back.
const POPUP = "dialog[open], [role=dialog], [role=alertdialog], [role=menu], [role=listbox]";
// A focus trap that has none of those roles would take it back for ever.
const MOST_RETURNS = 5;

/** The field that the user is typing in, until they pause or turn to something else. */
let typingIn: HTMLInputElement | HTMLTextAreaElement | undefined;
let pause: ReturnType<typeof setTimeout> | undefined;
/** Whether a popup that a tool opened has taken the focus from that field. */
let isInterrupted = false;
/** Whether the user's last act is one that moves the focus. */
let isLeaving = false;

if (typeof document !== "undefined") {
  window.addEventListener("keydown", onKeyDown, true);
  window.addEventListener("input", onInput, true);
  window.addEventListener("pointerdown", onPointerDown, true);
}

/** Resolves when the user is not in the middle of a text. */
export async function typingPaused(signal: AbortSignal): Promise<void> {
  while (typingIn?.value && !signal.aborted)
    await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
}

/** Keeps the user's keys in our chat, or in the app's own, until a tool is done or stopped. */
export function keepKeysInChat(done: Promise<void>, stopped: AbortSignal): void {
  if (typeof document === "undefined") return;
  let returns = 0;
  let left: Element | null = null;
  isLeaving = false;

  // In place of an element in a shadow root, `relatedTarget` names that root's host.
  function onFocusOut(event: FocusEvent): void {
    left = targetOf(event);
  }

  function onFocusIn(event: FocusEvent): void {
    const from = event.relatedTarget && left;
    const to = targetOf(event);
    if (isLeaving || !(from instanceof HTMLElement && to)) return;
    if (!from.matches(".pilot *, textarea") || to.closest(".pilot")) return;
    // MUI focuses the box around its dialog.
    const popup = closest(to, POPUP) ?? to.querySelector(POPUP);
    if (popup && !contains(popup, from)) isInterrupted = from === typingIn;
    else if (returns++ < MOST_RETURNS) queueMicrotask(() => from.focus({ preventScroll: true }));
  }

  function end(): void {
    window.removeEventListener("focusout", onFocusOut, true);
    window.removeEventListener("focusin", onFocusIn, true);
    stopped.removeEventListener("abort", end);
  }

  window.addEventListener("focusout", onFocusOut, true);
  window.addEventListener("focusin", onFocusIn, true);
  stopped.addEventListener("abort", end);
  done.then(end, end);
}

function onKeyDown(event: KeyboardEvent): void {
  // A browser's autofill sends this event without a key.
  const { key = "", code } = event;
  const target = targetOf(event);
  if (!event.isTrusted) return;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  // WebKit on Linux has no `key` for Shift+Tab.
  isLeaving = isShortcut || code === "Tab" || key === "Escape";
  if (isLeaving) {
    noteTyping(null);
  } else if (isInterrupted && typingIn && target !== typingIn) {
    event.preventDefault();
    event.stopImmediatePropagation();
    typeInto(typingIn, key);
    noteTyping(typingIn);
  } else {
    noteTyping(target);
  }
}

/** A phone's keyboard, dictation and pasting send no keys. */
function onInput(event: Event): void {
  const target = targetOf(event);
  // The browser vouches for a tick even when a script has clicked the box.
  if (event.isTrusted && !target?.matches("[type=checkbox],[type=radio]")) noteTyping(target);
}

function onPointerDown(event: Event): void {
  isLeaving = !targetOf(event)?.closest(".pilot");
  noteTyping(null);
}

function noteTyping(target: EventTarget | null): void {
  if (target !== typingIn) isInterrupted = false;
  const isField = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
  typingIn = isField ? target : undefined;
  clearTimeout(pause);
  if (typingIn) pause = setTimeout(noteTyping, PAUSE_MS, null);
}

/** The field is out of reach behind the popup, so the rest of the sentence is put there for the user. */
function typeInto(field: HTMLInputElement | HTMLTextAreaElement, key: string): void {
  const { selectionStart: start, selectionEnd: end, value } = field;
  if (start === null || end === null) return;
  if (key === "Backspace") {
    const erased = start === end ? ([...value.slice(0, start)].at(-1)?.length ?? 0) : 0;
    field.setRangeText("", start - erased, end, "end");
  } else if ([...key].length === 1) {
    field.setRangeText(key, start, end, "end");
  }
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
