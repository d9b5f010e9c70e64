// The events that a user's typing and clicking cause, so that the app's own handlers take them.

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

type Holder = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Gives an input or a select its whole value at once, as the browser's autofill does. */
export function enter(holder: Holder, text: string): void {
  const isSelect = holder.localName === "select";
  // React drops the event unless the value differs from the last that was assigned in this way.
  if (holder.value === text && !isSelect) holder.value = text ? "" : " ";
  Reflect.set(Object.getPrototypeOf(holder), "value", text, holder);
  announceChange(holder);
}

/** Searches listen for keys. These are a phone keyboard's, which name no character. */
export function typeIn(input: HTMLInputElement, text: string): void {
  const key = { ...BUBBLING, key: "Unidentified" };
  input.dispatchEvent(new KeyboardEvent("keydown", key));
  enter(input, text);
  input.dispatchEvent(new KeyboardEvent("keyup", key));
}

export function announceChange(holder: Element): void {
  holder.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  holder.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Libraries differ in which of these opens a menu: Radix takes the first, and MUI the second. It is a
 * finger's, since a select takes a mouse that has not moved for the end of the press that opened it.
 */
export function click(element: Element): void {
  const { left, top, width, height } = element.getBoundingClientRect();
  const mouse = { ...BUBBLING, clientX: left + width / 2, clientY: top + height / 2, detail: 1 };
  const pointer = { pointerId: 1, pointerType: "touch", isPrimary: true };
  function send(type: string, buttons = 0): boolean {
    // Apps test their pages in jsdom, which may know no pointers, nor take its own window as a view.
    const Kind = type.startsWith("mouse") ? MouseEvent : (globalThis.PointerEvent ?? MouseEvent);
    const event = new Kind(type, { ...mouse, ...pointer, buttons });
    Object.defineProperty(event, "view", { value: element.ownerDocument.defaultView });
    return element.dispatchEvent(event);
  }
  const isFree = send("pointerdown", 1);
  if (isFree) send("mousedown", 1);
  send("pointerup");
  if (isFree) send("mouseup");
  send("click");
}

export function pressKey(element: Element, key: string, keyCode = 0): void {
  for (const type of ["keydown", "keyup"])
    element.dispatchEvent(new KeyboardEvent(type, { ...BUBBLING, key, code: key, keyCode }));
}

/** The app hears that a field is entered and left, while the real focus stays where the user has it. */
export function announceFocus(element: Element, hasFocus: boolean): void {
  const [own, bubbling] = hasFocus ? ["focus", "focusin"] : ["blur", "focusout"];
  element.dispatchEvent(new FocusEvent(own, { composed: true }));
  element.dispatchEvent(new FocusEvent(bubbling, { bubbles: true, composed: true }));
}
