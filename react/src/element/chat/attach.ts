import theme from "../../provider/theme.css?inline";
import type { Attach } from "../../question/placement.js";
import { adoptStyles, createFrame } from "../frame.js";

const THEME = ["color-scheme", ...(theme.match(/--pilot-[\w-]+/g) ?? []), "--pilot-z-index"];

/** Keeps a question in a frame wherever it goes: the element's, or one inside the app's dialog. */
export function attachWithin(frame: HTMLElement): Attach {
  return (box, parent) => {
    if (frame.contains(parent) || parent === document.body) {
      (parent === document.body ? frame : parent).append(box);
      return () => box.remove();
    }
    const host = document.createElement("div");
    const inner = createFrame(host);
    adoptStyles(inner);
    // The theme may be set on the element itself, which is not around this frame.
    const style = getComputedStyle(frame);
    for (const name of THEME) host.style.setProperty(name, style.getPropertyValue(name));
    inner.className = frame.className;
    inner.append(box);
    parent.append(host);
    return () => host.remove();
  };
}
