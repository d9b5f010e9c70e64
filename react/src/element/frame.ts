import { ancestors, targetOf } from "../core/dom.js";
import theme from "../provider/theme.css?inline";
import frameCss from "./frame.css?inline";

const KEY_EVENTS = ["keydown", "keypress", "keyup"];
const EDITING_EVENTS = ["beforeinput", "input", "cut", "copy", "paste"];
const DRAG_EVENTS = ["dragenter", "dragover", "dragleave", "drop"];

// A Content Security Policy blocks a <style> element, but not a sheet that a script constructs.
const sheet = new CSSStyleSheet();
const added = new Set<string>();

export function addStyles(css: string): void {
  if (added.has(css)) return;
  added.add(css);
  // A rem is the page's own, which many pages set to 10px. Ours is the browser's default size.
  const all = [frameCss, theme, ...added].join("");
  sheet.replaceSync(all.replace(/(-?[\d.]+)rem\b/g, "calc($1*var(--_pilot-rem))"));
}

/** Gives a frame the styles of this bundle. */
export function adoptStyles(frame: HTMLElement): void {
  (frame.getRootNode() as ShadowRoot).adoptedStyleSheets = [sheet];
}

/** Gives a host a shadow root, and returns the element that keeps the page and the chat apart. */
export function createFrame(host: HTMLElement): HTMLElement {
  try {
    // Only a registered length is worked out where it is set.
    const rem = { name: "--_pilot-rem", syntax: "<length>", initialValue: "16px", inherits: true };
    CSS.registerProperty(rem);
  } catch {
    // An earlier frame has registered it.
  }
  // The empty title keeps the host's from showing as a tooltip.
  const frame = Object.assign(document.createElement("div"), {
    className: "pilot-frame",
    title: "",
  });
  host.attachShadow({ mode: "open" }).append(frame);
  for (const type of [...KEY_EVENTS, ...EDITING_EVENTS, ...DRAG_EVENTS])
    frame.addEventListener(type, (event) => isForThePage(event) || event.stopPropagation());
  let isOpening = false;
  frame.addEventListener("mousedown", (event) => {
    if (event.detail <= 1) isOpening = Boolean(targetOf(event)?.closest(".pilot-launcher"));
    // The second half of a double click would take the focus from the message box.
    else if (isOpening) event.preventDefault();
  });
  return frame;
}

/** The page sees only the host as a target, so its shortcuts cannot tell that the user is typing. */
function isForThePage(event: Event): boolean {
  if (!(event instanceof KeyboardEvent) || event.defaultPrevented) return false;
  // A dialog around the chat needs these, to keep the focus and to close.
  if (event.code === "Tab" || event.key === "Escape") return !event.isComposing;
  return (event.ctrlKey || event.metaKey) && !targetOf(event)?.matches("input, textarea");
}

/** No selector in a shadow root sees the page's dark class. Returns a function that stops it. */
export function followTheme(host: HTMLElement, frame: HTMLElement): () => void {
  const around = ancestors(host);
  const isDark = (element: Element) => element.matches(".dark, [data-theme=dark]");
  const copy = () => frame.classList.toggle("dark", around.some(isDark));
  const observer = new MutationObserver(copy);
  for (const it of around) observer.observe(it, { attributeFilter: ["class", "data-theme"] });
  copy();
  return () => observer.disconnect();
}
