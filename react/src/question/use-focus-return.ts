import { useLayoutEffect } from "react";
import { activeElement, hasFocus, targetOf } from "../core/dom.js";
import { isTouchScreen } from "../provider/focus.js";
import { listen } from "./listen.js";

/** When a question goes and takes the focus with it, gives that back to where the user last worked. */
export function useFocusReturn(box: HTMLElement, otherwise: (() => void) | undefined): void {
  useLayoutEffect(() => {
    let last = activeElement();
    // Tab passes through places on its way to the question, so a change of focus is not work.
    function onWork(event: Event): void {
      if (!box.contains(targetOf(event))) last = activeElement();
    }
    // Safari gives a clicked button no focus.
    let wasPressed = false;
    function onPress(event: Event): void {
      wasPressed = box.contains(targetOf(event));
    }

    const stops = [
      listen(window, ["input", "click"], onWork),
      listen(window, ["pointerdown", "keydown"], onPress),
    ];
    return () => {
      for (const stop of stops) stop();
      if (!wasPressed && !hasFocus(box)) return;
      // A modal question shuts out the page until it has gone.
      queueMicrotask(() => {
        const opensKeyboard = isTouchScreen() && last?.matches("input, textarea");
        if (!opensKeyboard) last?.focus({ preventScroll: true });
        if (last === document.body || activeElement() !== last) otherwise?.();
      });
    };
  }, [box, otherwise]);
}
