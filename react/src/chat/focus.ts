import { type RefObject, useCallback, useEffect, useState } from "react";

/** On a touch screen, focusing a text box brings up a keyboard that covers the chat. */
export function isTouchScreen(): boolean {
  return window.matchMedia?.("(pointer: coarse)").matches ?? false;
}

/**
 * Returns a function that moves the focus after the next render, to an element that the render
 * may bring. The selectors are tried in turn, inside `root`.
 */
export function useFocusAfterRender(
  root: RefObject<HTMLElement | null>,
): (...selectors: string[]) => void {
  const [wanted, setWanted] = useState<string[]>([]);
  useEffect(() => {
    const found = wanted.map((selector) => root.current?.querySelector<HTMLElement>(selector));
    found.find(Boolean)?.focus();
  }, [wanted, root]);
  return useCallback((...selectors) => setWanted(selectors), []);
}
