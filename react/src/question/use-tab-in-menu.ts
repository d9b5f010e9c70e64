import { useLayoutEffect } from "react";
import { contains, targetOf } from "../core/dom.js";
import { isVisible } from "../core/visibility.js";
import { listen } from "./listen.js";

const STOPS = "button, input, select, textarea, summary, a[href], [tabindex='0']";

/** A menu ignores Tab or closes on it. So while a question is in one, Tab goes round the question. */
export function useTabInMenu(box: HTMLElement, parent: Element | undefined): void {
  useLayoutEffect(() => {
    if (!parent?.matches("[role=menu], [role=listbox]")) return;
    return listen(window, ["keydown"], (event) => {
      const target = targetOf(event);
      // MUI may focus the box around its menu.
      const isInMenu = contains(parent, target) || contains(target, parent);
      // WebKit on Linux has no `key` for Shift+Tab.
      if (event.code !== "Tab" || !isInMenu) return;
      event.preventDefault();
      event.stopPropagation();
      const stops = [...box.querySelectorAll<HTMLElement>(STOPS)].filter(
        (it) => isVisible(it) && !it.closest("[inert]"),
      );
      const at = stops.indexOf(target as HTMLElement);
      stops.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % stops.length)?.focus();
    });
  }, [box, parent]);
}
