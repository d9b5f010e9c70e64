// Which elements are controls, by their roles in ARIA.

const OF_INPUTS: Record<string, string> = {
  checkbox: "checkbox",
  radio: "radio",
  submit: "button",
  button: "button",
  reset: "button",
  image: "button",
  search: "searchbox",
  number: "spinbutton",
  range: "slider",
  file: "file",
};
const TICKED = ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"];
const VALUED = ["textbox", "searchbox", "spinbutton", "slider", "combobox", "file"];
const PRESSED = ["button", "link", "tab", "menuitem", "option", "treeitem"];
const KNOWN = new Set([...TICKED, ...VALUED, ...PRESSED]);

/** These lie over the page. Each is a control too, whose press closes it. */
export const POPUPS = new Set(["dialog", "alertdialog", "menu", "listbox"]);

/** `given` is the element's `role` attribute. */
export function roleOf(element: HTMLElement, given: string | null): string | undefined {
  // A link that is styled as a button still only leads somewhere.
  const own = ownRole(element);
  if (given && KNOWN.has(given) && !(given === "button" && own === "link")) return given;
  return own;
}

function ownRole(element: HTMLElement): string | undefined {
  switch (element.localName) {
    case "a":
      return element.hasAttribute("href") ? "link" : undefined;
    case "button":
    case "summary":
      return "button";
    case "input":
      return OF_INPUTS[(element as HTMLInputElement).type] ?? "textbox";
    case "textarea":
      return "textbox";
    case "select":
      return (element as HTMLSelectElement).multiple ? "listbox" : "combobox";
    default: {
      const editable = element.getAttribute("contenteditable");
      return editable === null || editable === "false" ? undefined : "textbox";
    }
  }
}

export function isTicked(role: string): boolean {
  return TICKED.includes(role);
}

/** Whether it holds a value, which `screen_fill` sets. */
export function isField({ role, element }: { role: string; element: Element }): boolean {
  return isTicked(role) || VALUED.includes(role) || element.localName === "select";
}
