import { useLayoutEffect } from "react";
import { targetOf } from "../core/dom.js";
import { DOUBLE_CLICK_MS } from "../core/queue.js";
import { listen } from "./listen.js";

// A second tap lands less exactly than a second click.
const NEAR_PX = 40;
const ANSWER_KEYS = ["Enter", " ", "Escape"];
const STARTS = ["keydown", "pointerdown"] as const;
const ENDS = ["keyup", "pointerup", "pointercancel"] as const;
const OTHERS = [
  "keypress",
  "touchstart",
  "touchend",
  "mousedown",
  "mouseup",
  "click",
  "dblclick",
] as const;

type Press = KeyboardEvent | PointerEvent;

/**
 * A question that goes or folds leaves the app under the user's hand. This keeps the rest of that
 * press from the app, with its repeats: a key that is held, a second Enter, a double click or tap.
 */
export function useRepeatGuard(box: HTMLElement, isFolded: boolean): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: folding uncovers the app too
  useLayoutEffect(() => {
    let press: Press | undefined;
    let isDown = false;
    const stop = listen(window, [...STARTS, ...ENDS], (event) => {
      isDown = event.type.endsWith("down");
      if (!isDown) return;
      const canAnswer = !("key" in event) || ANSWER_KEYS.includes(event.key);
      press = event.isTrusted && canAnswer && box.contains(targetOf(event)) ? event : undefined;
    });
    return () => {
      stop();
      if (press) dropRepeats(press, isDown);
    };
  }, [box, isFolded]);
}

function dropRepeats(first: Press, isDown: boolean): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = listen(window, [...STARTS, ...ENDS, ...OTHERS], (event) => {
    if (!event.isTrusted) return;
    if (STARTS.some((type) => type === event.type)) {
      clearTimeout(timer);
      if (!isRepeatOf(first, event as Press)) return stop();
    }
    if (ENDS.some((type) => type === event.type)) stopSoon();
    // The chat and the next question have guards of their own.
    const isOurs = targetOf(event)?.closest(".pilot");
    if (isOurs && !(event as KeyboardEvent).repeat) return;
    event.stopImmediatePropagation();
    // A touch or a pointer acts through the mouse events that follow it, and may still scroll.
    if (!/^(touch|pointer)/.test(event.type)) event.preventDefault();
  });

  function stopSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(stop, DOUBLE_CLICK_MS);
  }
  if (!isDown) stopSoon();
}

function isRepeatOf(first: Press, next: Press): boolean {
  if ("key" in first) return "key" in next && next.key === first.key;
  if ("key" in next) return false;
  return Math.hypot(next.clientX - first.clientX, next.clientY - first.clientY) < NEAR_PX;
}
