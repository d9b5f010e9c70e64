// Whether the user can see an element. A page's layout is asked for only where its style gives cause.
import { ancestors, CHAT } from "../core/dom.js";
import { isVisible } from "../core/visibility.js";
import { chosenListIn } from "./two-lists.js";

/** A mark on a `<select>` also holds for what Select2 or Django's admin draws in its place. */
const marked = (mark: string) => `${mark},${mark} + .select2,.selector:has(select${mark})`;

export const NEVER_SHOWN = `${CHAT},${marked("[data-pilot=hidden]")}`;
export const OUT_OF_REACH = `[aria-hidden=true],[inert],${marked("[data-pilot=readonly]")}`;

/**
 * `faint` is drawn, but not where an eye finds it: it is transparent, a pixel wide or off the page.
 * Such text can name a control, and such a checkbox is often behind the one that the app draws.
 */
export type Sight = "seen" | "faint" | "gone";

/** This runs for every element, and `getPropertyValue` is quicker than a named property. */
export function sightOf(element: HTMLElement, style: CSSStyleDeclaration, display: string): Sight {
  if (display === "none") return "gone";
  if (display === "contents") return "seen";
  if (style.getPropertyValue("opacity") === "0") return "faint";
  const position = style.getPropertyValue("position");
  const isPlaced = position === "absolute" || position === "fixed";
  if (!isPlaced && (display === "inline" || !clips(style))) return "seen";
  return isOutOfSight(element, style, isPlaced) ? "faint" : "seen";
}

/** In jsdom, where apps test their pages, a property that nothing has set is empty. */
function clips(style: CSSStyleDeclaration): boolean {
  const overflow = style.getPropertyValue("overflow");
  return overflow !== "visible" && overflow !== "";
}

function isOutOfSight(
  element: HTMLElement,
  style: CSSStyleDeclaration,
  isPlaced: boolean,
): boolean {
  const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
  const isClipped = clips(style) && !element.matches("html,body");
  if (width <= 1 || height <= 1) return isClipped && !holdsPlaced(element);
  if (!isPlaced) return false;
  if (style.clipPath === "inset(50%)" || /^rect\((\dpx),? \1,? \1,? \1\)/.test(style.clip))
    return true;
  const view = element.ownerDocument.defaultView as Window;
  if (style.position === "fixed")
    return right <= 0 || bottom <= 0 || left >= view.innerWidth || top >= view.innerHeight;
  if (right > 0 && bottom > 0) return false;
  // What is scrolled away can be scrolled back to, unlike what is placed before the page begins.
  const around = ancestors(element);
  const scrolled = (side: "scrollLeft" | "scrollTop") =>
    around.reduce((sum, it) => sum + it[side], 0);
  return (
    (style.direction === "ltr" && right + scrolled("scrollLeft") <= 0) ||
    bottom + scrolled("scrollTop") <= 0
  );
}

/** A box with no size does not clip a dialog that is fixed to the window. */
function holdsPlaced({ firstElementChild: child }: HTMLElement): boolean {
  return child !== null && getComputedStyle(child).position === "fixed";
}

export function showsText(style: CSSStyleDeclaration): boolean {
  return (
    style.getPropertyValue("visibility") === "visible" &&
    !/^[01](\.\d+)?px/.test(style.getPropertyValue("font-size")) &&
    // A gradient's text is transparent, and drawn through its background.
    (!/^rgba\(.*, 0\)$/.test(style.getPropertyValue("color")) || style.backgroundClip === "text")
  );
}

/** For the text that names a control from elsewhere on the page. */
export function isReadable(element: Element): boolean {
  return !element.closest(NEVER_SHOWN) && isVisible(element);
}

/** The nodes that are drawn inside an element, with shadow roots, slots and this origin's frames. */
export function drawnChildren(element: HTMLElement, style: CSSStyleDeclaration): Iterable<Node> {
  const chosen = element.localName === "div" && chosenListIn(element);
  if (chosen) return [chosen];
  switch (element.localName) {
    case "slot":
      return (element as HTMLSlotElement).assignedNodes({ flatten: true });
    case "iframe":
      return [(element as HTMLIFrameElement).contentDocument?.body ?? []].flat();
    case "details":
      if (!(element as HTMLDetailsElement).open)
        return element.querySelectorAll(":scope > summary");
      break;
    case "div":
    case "section":
      if (style.getPropertyValue("content-visibility") === "hidden") return [];
  }
  // A `NodeList` is slower to go through.
  const nodes: Node[] = [];
  for (let it = (element.shadowRoot ?? element).firstChild; it; it = it.nextSibling) nodes.push(it);
  return nodes;
}
