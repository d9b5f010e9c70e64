import { type RefObject, useEffect, useState } from "react";
import { closest, contains, hasFocus } from "../core/dom.js";
import { CHECK_MS, modalDialogs } from "../provider/modals.js";

const SIGNS = ["aria-hidden", "aria-modal", "inert", "open"];

/** The app's topmost modal dialog, while one is open and the element is outside it. */
export function useAppModal(root: RefObject<HTMLElement | null>): Element | undefined {
  const [modal, setModal] = useState<Element>();

  useEffect(() => {
    const element = root.current;
    // Apps test their pages in jsdom, which cannot tell a dialog that is showing from a hidden one.
    if (!element?.checkVisibility) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let last: Element | undefined;

    const check = (): void => {
      const top = modalDialogs(element).findLast((dialog) => !dialog.closest(".pilot"));
      // A banner may call itself modal and still let the user into the chat.
      const isInUse = hasFocus(element) && !closest(element, "[aria-hidden=true]");
      const found = contains(top, element) || isInUse ? undefined : top;
      if (found !== last) setModal(found);
      last = found;
      // A dialog takes the focus or marks the page as it opens, but may go without a sign.
      clearTimeout(timer);
      if (found) timer = setTimeout(check, CHECK_MS);
    };

    const observer = new MutationObserver(check);
    observer.observe(document.body, { attributeFilter: SIGNS, subtree: true });
    document.addEventListener("focusin", check);
    check();
    return () => {
      observer.disconnect();
      document.removeEventListener("focusin", check);
      clearTimeout(timer);
      setModal(undefined);
    };
  }, [root]);

  return modal;
}
