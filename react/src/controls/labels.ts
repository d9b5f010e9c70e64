// What the user reads beside a control.

const NOT_THE_LABEL =
  "select,textarea,button,script,style,[role=combobox],[role=alert],[aria-hidden=true]";

interface Sources {
  /** Its `<label>`. Asking an element for its own takes a search of the whole page. */
  label?: Element | null;
  /** Whether an element's text may be read. */
  isReadable?: (element: Element) => boolean;
}

export function labelOf(element: HTMLElement, sources: Sources = {}): string | undefined {
  const { label = (element as HTMLInputElement).labels?.[0], isReadable } = sources;
  const root = element.getRootNode() as Partial<Document>;
  const named = (element.getAttribute("aria-labelledby") ?? "")
    .split(/\s+/)
    // A select may be labelled by itself too, so that its value is read out.
    .filter((id) => id !== "" && id !== element.id)
    .map((id) => textIn(root.getElementById?.(id), isReadable));
  return (
    tidy(named.join(" ")) ??
    tidy(element.getAttribute("aria-label")) ??
    tidy(textIn(label, isReadable))
  );
}

/** The label of the group that these elements, and no others, make up. */
export function groupLabelOf(elements: HTMLElement[]): string | undefined {
  const group = elements[0]?.closest<HTMLElement>("fieldset,[role=radiogroup],[role=group]");
  const others = group?.querySelectorAll<HTMLElement>("input,select,textarea") ?? [];
  if (!group || [...others].some((other) => !elements.includes(other))) return undefined;
  return labelOf(group) ?? tidy(textIn(group.querySelector("legend")));
}

/** Without the marks that follow a label, as in "Name: *". */
export function tidy(text: string | null | undefined): string | undefined {
  return text?.replace(/\s+/g, " ").replace(/^ |[ *:]+$/g, "") || undefined;
}

export function textIn(node: Node | null | undefined, isReadable?: Sources["isReadable"]): string {
  if (!isElement(node)) return node?.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
  if (isReadable && !isReadable(node)) return "";
  if (node.localName === "img") return ` ${node.getAttribute("alt") ?? ""} `;
  const text = [...node.childNodes]
    .filter((child) => !(isElement(child) && child.matches(NOT_THE_LABEL)))
    .map((child) => textIn(child, isReadable))
    .join("");
  return node.matches("div,p,br,li") ? ` ${text} ` : text;
}

/** An element in a frame is no instance of this window's `Element`. */
export function isElement(node: unknown): node is HTMLElement {
  return (node as Node | null | undefined)?.nodeType === Node.ELEMENT_NODE;
}
