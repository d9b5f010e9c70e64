import { ancestors, closest, hasFocus } from "../core/dom.js";
import { isVisible } from "../core/visibility.js";

/** Apps open dialogs and move their layout in ways that no single observer reports. */
export const CHECK_MS = 200;

/** The open dialogs that shut out the rest of the page, seen from an element, with the topmost last. */
export function modalDialogs(from: Element): Element[] {
  const hidden = "[aria-hidden=true], [inert]";
  // Radix marks no dialog as modal. It takes the pointer from everything else.
  const isShutOut = closest(from, hidden) || document.body.style.pointerEvents === "none";
  const roots = new Set([document, ...ancestors(from).map((it) => it.getRootNode() as ShadowRoot)]);
  const all = (selector: string) => [...roots].flatMap((it) => [...it.querySelectorAll(selector)]);
  const drawn = all("[role=dialog], [role=alertdialog]").filter(
    (dialog) =>
      (isShutOut || dialog.getAttribute("aria-modal") === "true") &&
      !closest(dialog, hidden) &&
      isVisible(dialog),
  );
  // The browser's own are above all others, and the newest of them has the focus.
  const native = all("dialog[open]").filter(isNativeModal);
  return [...drawn, ...native.sort((a, b) => Number(hasFocus(a)) - Number(hasFocus(b)))];
}

export function isNativeModal(dialog: Element): boolean {
  // jsdom, where apps test their pages, knows no such selector.
  return globalThis.CSS?.supports?.("selector(:modal)") && dialog.matches(":modal");
}
