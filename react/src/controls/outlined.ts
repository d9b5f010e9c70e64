// The screen's code may be a bundle of its own, so the chat learns from the page which control is outlined.
import { closest } from "../core/dom.js";

/** The id of the animation that outlines the control which a question or an act is about. */
export const OUTLINE_ID = "pilot-outline";

/** The popup that holds that control. A press outside it would close it, and the control would go. */
export function outlinedPopup(): Element | undefined {
  const effect = document.getAnimations?.().findLast(({ id }) => id === OUTLINE_ID)?.effect;
  const control = (effect as KeyframeEffect | undefined)?.target ?? null;
  return closest(control, "[role=menu],[role=listbox],[role=dialog],[popover]");
}
