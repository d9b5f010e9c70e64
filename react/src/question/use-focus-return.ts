import { useLayoutEffect } from "react";
import { isTouchScreen } from "../provider/focus.js";
import { listen } from "./listen.js";

/** When a question goes and takes the focus with it, gives that back to where the user last worked. */
export function useFocusReturn(box: HTMLElement, otherwise: (() => void) | undefined): void {
  useLayoutEffect(() => {
    let last = document.activeElement as HTMLElement | null;
    // Tab passes through places on its way to the question, so a change of focus is not work.
    function onWork({ target }: Event): void {
      if (!box.contains(target as Node)) last = document.activeElement as HTMLElement | null;
    }
    // Safari gives a clicked button no focus.
    let wasPressed = false;
    function onPress({ target }: Event): void {
      wasPressed = box.contains(target as Node);
    }

    const stops = [
      listen(window, ["input", "click"], onWork),
      listen(window, ["pointerdown", "keydown"], onPress),
    ];
    return () => {
      for (const stop of stops) stop();
      if (!wasPressed && !box.contains(document.activeElement)) return;
      // A modal question shuts out the page until it has gone.
      queueMicrotask(() => {
        const opensKeyboard = isTouchScreen() && last?.matches("input, textarea");
        if (!opensKeyboard) last?.focus({ preventScroll: true });
        if (last === document.body || document.activeElement !== last) otherwise?.();
      });
    };
  }, [box, otherwise]);
}
