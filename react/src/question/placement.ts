import { createContext, type RefObject, useContext, useLayoutEffect, useState } from "react";
import { outlinedPopup } from "../controls/outlined.js";
import { contains, hasFocus } from "../core/dom.js";
import { isVisible } from "../core/visibility.js";
import { CHECK_MS, modalDialogs } from "../provider/modals.js";

export interface Place {
  parent: Element;
  floats: boolean;
  /** Whether a modal dialog is open, whose box could clip it or cover it. */
  isOverModal: boolean;
}

/** Puts a question's box in a parent, and returns a function that takes it out. */
export type Attach = (box: HTMLElement, parent: Element) => () => void;

/** A chat in a shadow root has its own way, since its styles do not reach the page. */
export const AttachContext = createContext<Attach>((box, parent) => {
  parent.append(box);
  return () => box.remove();
});

interface Options {
  /** Whether the anchor is on the call's card. */
  hasCard: boolean;
  /** An action's own prompt may open a dialog itself, and must not move into that one. */
  followsNewModals: boolean;
}

/**
 * Keeps a question's box where the user can see and use it: at its anchor if possible, and inside
 * the app's modal dialog while one shuts out the rest of the page. Moving the box keeps its state.
 */
export function usePlacement(
  box: HTMLElement,
  anchorRef: RefObject<HTMLElement | null>,
  { hasCard, followsNewModals }: Options,
): Place | undefined {
  const [place, setPlace] = useState<Place>();
  const attach = useContext(AttachContext);

  useLayoutEffect(() => {
    const anchor = anchorRef.current as HTMLElement;
    const atFirst = modalDialogs(anchor);
    let last: Place | undefined;
    let detach: (() => void) | undefined;

    function check(): void {
      const top = modalDialogs(anchor).findLast(
        (dialog) => !box.contains(dialog) && (followsNewModals || atFirst.includes(dialog)),
      );
      // On a phone the chat is a modal dialog itself, above any popup.
      const modal = contains(top, anchor) ? top : (outlinedPopup() ?? top);
      const isInUse = box.parentElement === anchor && hasFocus(box);
      const stays =
        (!modal || contains(modal, anchor)) && (!hasCard || isInUse || isInView(anchor));
      const parent = stays ? anchor : (modal ?? document.body);
      const floats = !(stays && hasCard);
      const isOverModal = floats && modal !== undefined;
      if (parent === last?.parent && isOverModal === last.isOverModal) return;
      detach?.();
      detach = attach(box, parent);
      last = { parent, floats, isOverModal };
      setPlace(last);
    }

    check();
    const timer = setInterval(check, CHECK_MS);
    return () => {
      clearInterval(timer);
      detach?.();
    };
  }, [box, anchorRef, hasCard, followsNewModals, attach]);

  return place;
}

/** Scrolling within the conversation does not count: the user knows where the question is. */
function isInView(anchor: Element): boolean {
  const { top, bottom, left, right } = (
    anchor.closest("[role=log]") ?? anchor
  ).getBoundingClientRect();
  return bottom >= 0 && top <= innerHeight && right >= 0 && left <= innerWidth && isVisible(anchor);
}
