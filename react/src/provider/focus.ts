import { type RefObject, useCallback, useEffect, useState } from "react";

/** On a touch screen, focusing a text box brings up a keyboard that covers the chat. */
export function isTouchScreen(): boolean {
  return window.matchMedia?.("(pointer: coarse)").matches ?? false;
}

/** Returns a function that moves the focus after the next render, to an element inside `root`. */
export function useFocusAfterRender(
  root: RefObject<HTMLElement | null>,
): (selector: string) => void {
  // An object, so that asking for the same element again moves the focus again.
  const [wanted, setWanted] = useState<{ selector: string }>();
  useEffect(() => {
    if (wanted) root.current?.querySelector<HTMLElement>(wanted.selector)?.focus();
  }, [wanted, root]);
  return useCallback((selector) => setWanted({ selector }), []);
}
