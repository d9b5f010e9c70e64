import { isVisible } from "../core/visibility.js";

/** Apps open dialogs and move their layout in ways that no single observer reports. */
export const CHECK_MS = 200;

/** The open dialogs that shut out the rest of the page, seen from an element, with the topmost last. */
export function modalDialogs(from: Element): Element[] {
  const hidden = "[aria-hidden=true], [inert]";
  // Radix marks no dialog as modal. It takes the pointer from everything else.
  const isShutOut = from.closest(hidden) || document.body.style.pointerEvents === "none";
  const drawn = [...document.querySelectorAll("[role=dialog], [role=alertdialog]")].filter(
    (dialog) =>
      (isShutOut || dialog.getAttribute("aria-modal") === "true") &&
      !dialog.closest(hidden) &&
      isVisible(dialog),
  );
  // The browser's own are above all others, and the newest of them has the focus.
  const native = [...document.querySelectorAll("dialog[open]")].filter(isNativeModal);
  const hasFocus = (dialog: Element) => Number(dialog.contains(document.activeElement));
  return [...drawn, ...native.sort((a, b) => hasFocus(a) - hasFocus(b))];
}

export function isNativeModal(dialog: Element): boolean {
  // jsdom, where apps test their pages, knows no such selector.
  return globalThis.CSS?.supports?.("selector(:modal)") && dialog.matches(":modal");
}
