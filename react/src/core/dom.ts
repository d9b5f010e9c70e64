// The chat may be in a shadow root, where the DOM's own ways to ask these stop at the host element.

/** Every part of our own interface is inside one of these. */
export const CHAT = ".pilot,pilot-chat";

export function activeElement(): HTMLElement | null {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active as HTMLElement | null;
}

/** It can be asked only while the event is being dispatched. */
export function targetOf(event: Event): Element | null {
  const [target] = event.composedPath();
  return target instanceof Element ? target : null;
}

/** An element and all that are around it, the innermost first. */
export function ancestors(element: Element | null): Element[] {
  const found = [];
  for (let it = element; it; it = it.parentElement ?? (it.parentNode as ShadowRoot)?.host)
    found.push(it);
  return found;
}

export function closest(element: Element | null, selector: string): Element | undefined {
  return ancestors(element).find((it) => it.matches(selector));
}

export function isInChat(element: Element | null): boolean {
  return closest(element, CHAT) !== undefined;
}

export function contains(outer: Element | null | undefined, inner: Element | null): boolean {
  return ancestors(inner).some((it) => it === outer);
}

export function hasFocus(element: Element | null | undefined): boolean {
  return contains(element, activeElement());
}
