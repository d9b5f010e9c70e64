import { closest } from "../core/dom.js";

/** The controls that are outlined for the user, since a question or an act is about them. */
export const outlined: Element[] = [];

/** The popup that holds the newest of them. A press outside it would close it, and the control would go. */
export function outlinedPopup(): Element | undefined {
  return closest(outlined.at(-1) ?? null, "[role=menu],[role=listbox],[role=dialog],[popover]");
}
