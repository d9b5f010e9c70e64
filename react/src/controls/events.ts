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
  const view = element.ownerDocument.defaultView;
  const mouse = {
    ...BUBBLING,
    view,
    clientX: left + width / 2,
    clientY: top + height / 2,
    detail: 1,
  };
  const pointer = { ...mouse, pointerId: 1, pointerType: "touch", isPrimary: true };
  const isFree = element.dispatchEvent(new PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
  if (isFree) element.dispatchEvent(new MouseEvent("mousedown", { ...mouse, buttons: 1 }));
  element.dispatchEvent(new PointerEvent("pointerup", pointer));
  if (isFree) element.dispatchEvent(new MouseEvent("mouseup", mouse));
  element.dispatchEvent(new PointerEvent("click", pointer));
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
