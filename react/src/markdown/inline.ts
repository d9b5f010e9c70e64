import type { Nodes, PhrasingContent, Root, RootContent } from "mdast";
import { FORMULA, readFormula, restore } from "./protect.js";

/** Tags for what Markdown has no syntax for. They count only without attributes. */
const BREAK = /^<br\s*\/?>$/i;
const PAIRED = /^<(sub|sup|kbd)>$/;

/** A remark plugin for formulas, line breaks and a few tags, in a text that `protect` has marked. */
export function remarkInline(): (tree: Root) => void {
  return (tree) => rewrite(tree, false);
}

function rewrite(node: Nodes, inLink: boolean): void {
  if ("value" in node) node.value = restore(node.value);
  if ("url" in node) node.url = restore(node.url);
  if ("title" in node && node.title) node.title = restore(node.title);
  if ("alt" in node) node.alt = restore(node.alt ?? "");
  if (!("children" in node)) return;
  const isLink = inLink || node.type === "link" || node.type === "linkReference";
  node.children = pairTags(node.children).flatMap((child): RootContent | RootContent[] => {
    if (child.type === "text") return splitText(child.value);
    if (child.type === "html" && BREAK.test(child.value)) return { type: "break" };
    rewrite(child, isLink);
    // An image is drawn as a link, and links do not nest.
    return isLink && "alt" in child ? { type: "text", value: child.alt ?? "" } : child;
  }) as typeof node.children;
}

function pairTags(nodes: RootContent[]): RootContent[] {
  const result: RootContent[] = [];
  let open: { name: string; at: number } | undefined;
  for (const node of nodes) {
    const tag = node.type === "html" ? node.value : "";
    if (open && tag === `</${open.name}>`) {
      const children = result.splice(open.at).slice(1) as PhrasingContent[];
      result.push({ type: "emphasis", children, data: { hName: open.name } });
      open = undefined;
      continue;
    }
    const name = PAIRED.exec(tag)?.[1];
    if (name) open = { name, at: result.length };
    // A break at the end of a line would be followed by a second one.
    const previous = result.at(-1);
    if (node.type === "text" && previous?.type === "html" && BREAK.test(previous.value)) {
      node.value = node.value.replace(/^\n/, "");
    }
    result.push(node);
  }
  return result;
}

/** A model means a new line where it writes one, as people do in a chat. */
function splitText(text: string): PhrasingContent[] {
  const parts = text.split(FORMULA);
  const isDisplay = (at: number): boolean => readFormula(parts[at] ?? "").display;
  return parts.flatMap((part, at): PhrasingContent[] => {
    if (at % 2) {
      const { source, display } = readFormula(part);
      const hProperties = { display: display ? "block" : "inline" };
      return [{ type: "text", value: source, data: { hName: "math", hProperties } }];
    }
    // A displayed formula has a line of its own already.
    const trimmed = isDisplay(at - 1) ? part.trimStart() : part;
    return restore(isDisplay(at + 1) ? trimmed.trimEnd() : trimmed)
      .split(/(\n)/)
      .map((value) => (value === "\n" ? { type: "break" } : { type: "text", value }));
  });
}
