// What the user reads beside a control.

const NOT_THE_LABEL = "select,textarea,button,[role=combobox],[role=alert],[aria-hidden=true]";

export function labelOf(element: HTMLElement): string | undefined {
  const sources = (element.getAttribute("aria-labelledby") ?? "")
    .split(/\s+/)
    // A select may be labelled by itself too, so that its value is read out.
    .filter((id) => id !== "" && id !== element.id)
    .map((id) => document.getElementById(id));
  return (
    tidy(sources.map(textIn).join(" ")) ??
    tidy(element.getAttribute("aria-label")) ??
    tidy(textIn((element as HTMLInputElement).labels?.[0]))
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

function textIn(node: Node | null | undefined): string {
  if (!(node instanceof Element)) return node?.nodeType === 3 ? (node.nodeValue ?? "") : "";
  const children = [...node.childNodes].filter(
    (child) => !(child instanceof Element && child.matches(NOT_THE_LABEL)),
  );
  return children.map(textIn).join("");
}
