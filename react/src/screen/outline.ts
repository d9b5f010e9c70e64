// Shows the user which control is meant. An animation changes no attribute, so the app sees nothing of it.
import { OUTLINE_ID } from "../controls/outlined.js";

const OUTLINE = {
  outline: "3px solid var(--pilot-accent, #6d63ff)",
  outlineOffset: "2px",
};

/** A press may be over before an eye has found its control. */
const SHORTEST_MS = 600;
/** An act waits for the timers that the page begins during it, and this one is not the page's. */
const later = setTimeout;

/** Scrolls to an element and outlines it, until the returned function is called. */
export function outline(element: HTMLElement): () => void {
  // Apps test their pages in jsdom, which draws nothing.
  if (!element.animate) return () => {};
  const drawn = drawingOf(element);
  drawn.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { left, top, width, height } = drawn.getBoundingClientRect();
  const root = drawn.getRootNode() as Document;
  // A fixed bar may cover the edge of the window.
  if (!drawn.contains(root.elementFromPoint(left + width / 2, top + height / 2)))
    drawn.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const options = { id: OUTLINE_ID, duration: 1000, iterations: Infinity };
  const animation = drawn.animate([OUTLINE, OUTLINE], options);
  return () => {
    animation.id = "";
    later(() => animation.cancel(), SHORTEST_MS - Number(animation.currentTime));
  };
}

/** A checkbox may be behind the box that the app draws for it. */
function drawingOf(element: HTMLElement): HTMLElement {
  const isSeen = getComputedStyle(element).opacity !== "0" && element.offsetWidth > 1;
  if (isSeen || element.localName !== "input") return element;
  return (element as HTMLInputElement).labels?.[0] ?? element.parentElement ?? element;
}
