// Reads a page once, into lines of text and the controls among them. It changes nothing.
import { isElement, labelOf, textIn, tidy } from "../controls/labels.js";
import { contains } from "../core/dom.js";
import { isVisible } from "../core/visibility.js";
import { isNativeModal } from "../provider/modals.js";
import { isField, isTicked, POPUPS, roleOf } from "./roles.js";
import {
  drawnChildren,
  isReadable,
  NEVER_SHOWN,
  OUT_OF_REACH,
  showsText,
  sightOf,
} from "./sight.js";
import { availableListOf } from "./two-lists.js";

const LONGEST_LINE = 600;
const LONGEST_NAME = 200;
/** The end of a long list, with its totals and its buttons, counts as if it came this early. */
const RANK_OF_AN_END = 20;
const NOT_CONTENT = new Set(
  "script style template noscript canvas video audio object datalist".split(" "),
);
const MESSAGES = new Set(["alert", "status"]);
/** Django, Flask, Bootstrap and Sonner give their messages no role. */
const UNMARKED_MESSAGES = ".messagelist,.errorlist,.errornote,.flashes,.alert,[data-sonner-toast]";
const HANDLERS = "[onclick],[hx-get],[hx-post],[hx-put],[hx-patch],[hx-delete]";
const CONTROLS = "a[href],button,input,select,textarea,[role]";

export interface Control {
  element: HTMLElement;
  role: string;
  name: string;
  /** The last heading before it. */
  heading: string;
  /** It is behind a dialog or a menu, or the app has marked it as read-only. */
  isOutOfReach: boolean;
  /** It is a dialog or a menu, and pressing it closes it. */
  isPopup?: boolean;
}

export interface Line {
  parts: (string | Control)[];
  /** On a page that is over its budget, lines are shown in this order. */
  rank: number;
  /** The first row of its table. */
  header?: Line;
  isMessage: boolean;
}

export interface Page {
  lines: Line[];
  controls: Control[];
  /** Each piece of text in order, without the values of fields and the times, which change by themselves. */
  texts: string[];
  /** For each element that is or holds a control, where its texts start and end. */
  spans: Map<Element, [number, number]>;
}

/** What an element takes from those around it. */
interface Scope {
  /** Its text is no line of the screen, since it is out of sight or said elsewhere. */
  isMuted?: boolean;
  isFaint?: boolean;
  isOutOfReach?: boolean;
  isClickable?: boolean;
  /** Every element inside inherits the hand, and is no control for that. */
  hasHand?: boolean;
  isMessage?: boolean;
  isInPopup?: boolean;
  isInRow?: boolean;
  isTime?: boolean;
  /** Its text is a control's name. */
  naming?: { seen: string; faint: string };
  table?: { header?: Line };
}

export function readPage(): Page {
  return new Walker().read();
}

class Walker {
  readonly #page: Page = { lines: [], controls: [], texts: [], spans: new Map() };
  readonly #labels = new Map<Element, Element>();
  readonly #modals: HTMLElement[] = [];
  readonly #popups: HTMLElement[] = [];
  #line: Line | undefined;
  #length = 0;
  #heading = "";

  read(): Page {
    this.#element(document.body, {}, 0);
    const modal = this.#modals.at(-1);
    const open = modal ? this.#popups.slice(this.#popups.indexOf(modal)) : [];
    for (const control of this.#page.controls) {
      const { element } = control;
      control.name = this.#nameOf(control);
      const outermost = element.ownerDocument.defaultView?.frameElement ?? element;
      if (modal && !open.some((it) => contains(it, element) || contains(it, outermost)))
        control.isOutOfReach = true;
    }
    return this.#page;
  }

  #element(element: HTMLElement, outer: Scope, rank: number): void {
    const tag = element.localName;
    if (NOT_CONTENT.has(tag) || element.matches(NEVER_SHOWN)) return;
    const style = getComputedStyle(element);
    const display = style.getPropertyValue("display");
    const sight = sightOf(element, style, display);
    const given = element.getAttribute("role");
    let role = roleOf(element, given);
    const isName = tag === "label" && sight !== "gone" && this.#noteLabel(element);
    const hasStandIn = role !== undefined && sight !== "seen" && isBehindItsDrawing(element);
    if (!hasStandIn && (sight === "gone" || (sight === "faint" && !outer.naming))) return;

    const scope = this.#scopeOf(element, given, outer);
    if (sight === "faint") scope.isFaint = true;
    if (isName) scope.isMuted = true;
    const isCell =
      tag === "td" || tag === "th" || given?.endsWith("cell") || given?.endsWith("header");
    const isInline = display === "inline" || display === "contents";
    const isRow = scope.isInRow && (tag === "tr" || given === "row");
    const breaks =
      isRow ||
      (!outer.isInRow &&
        !outer.naming &&
        (tag === "br" || !(isInline || display.startsWith("inline"))));
    const gap = (): void => {
      if (breaks) this.#line = undefined;
      else if (!isInline || tag === "br") this.#text(" ", outer, rank);
    };
    gap();
    if (isCell && element.previousElementSibling) this.#put("| ", scope, rank);

    const { controls, texts, spans } = this.#page;
    const [controlsBefore, textsBefore] = [controls.length, texts.length];
    if (!role && !outer.isClickable) {
      scope.hasHand = style.getPropertyValue("cursor") === "pointer";
      if (looksClickable(element, scope.hasHand && !outer.hasHand)) role = "button";
    }
    if (role || tag === "label") scope.isClickable = true;
    if (role && style.visibility !== "visible" && !hasStandIn) role = undefined;
    const popup = tag === "dialog" ? "dialog" : given;
    if (popup && POPUPS.has(popup) && !role) this.#popup(element, popup, scope, rank);
    const level = /^h[1-6]$/.test(tag) ? Number(tag[1]) : given === "heading" ? 2 : 0;
    if (level > 0 && !scope.naming) this.#put(`${"#".repeat(level)} `, scope, rank);

    const caption = captionOf(element, given);
    if (caption && !role && isVisible(element)) this.#text(` ${caption} `, scope, rank);

    const heading = this.#heading;
    if (role) this.#control(element, style, role, scope, rank);
    else if (tag !== "svg") this.#children(element, style, scope, rank);

    // What follows a group of fields, such as Save, is not under that group's heading.
    if (tag === "fieldset") this.#heading = heading;
    if (level > 0) this.#heading = texts.slice(textsBefore).join(" ");
    if (controls.length > controlsBefore) spans.set(element, [textsBefore, texts.length]);
    gap();
  }

  #scopeOf(element: HTMLElement, role: string | null, outer: Scope): Scope {
    const scope = { ...outer };
    const tag = element.localName;
    if (tag === "table" || role === "table" || role === "grid") scope.table = {};
    else if (tag === "tr" || role === "row") scope.isInRow = true;
    else if (tag === "time" || role === "timer") scope.isTime = true;
    if (!element.hasAttributes()) return scope;
    if (element.matches(OUT_OF_REACH)) scope.isOutOfReach = true;
    if (MESSAGES.has(role ?? "") || element.matches(UNMARKED_MESSAGES)) {
      scope.isMessage = true;
      // A field's complaint may stand inside its label.
      scope.isMuted &&= element.closest("label") === null;
    }
    // This library draws a one-time code beside the input that holds it.
    if (element.hasAttribute("data-input-otp-container")) scope.isMuted = true;
    return scope;
  }

  /** Tells whether the label is its control's name, and so needs no line of its own. */
  #noteLabel(label: HTMLElement): boolean {
    const { control } = label as HTMLLabelElement;
    if (!control || this.#labels.has(control)) return false;
    this.#labels.set(control, label);
    return !control.hasAttribute("aria-label");
  }

  #children(element: HTMLElement, style: CSSStyleDeclaration, scope: Scope, rank: number): void {
    const last = element.childElementCount - 1;
    let index = 0;
    let isLegible: boolean | undefined;
    for (const child of drawnChildren(element, style)) {
      if (isElement(child)) {
        const place = last - index < 2 ? Math.min(index, RANK_OF_AN_END) : index;
        index++;
        this.#element(child, scope, Math.max(rank, place));
      } else if (child.nodeType === Node.TEXT_NODE) {
        const text = (child as Text).data.replace(/\s+/g, " ");
        if (text !== " ") isLegible ??= showsText(style);
        if (text === " " || isLegible) this.#text(text, scope, Math.max(rank, index));
      }
    }
  }

  #control(
    element: HTMLElement,
    style: CSSStyleDeclaration,
    role: string,
    scope: Scope,
    rank: number,
  ): void {
    const isDouble = element.getAttribute("aria-hidden") === "true" && element.tabIndex < 0;
    // A library may keep such an input for autofill, beside the control that it draws.
    if (isDouble || (scope.isFaint && scope.naming && !isTicked(role))) return;
    const control = this.#add({ element, role }, scope, rank);
    if (isField(control) && !isTicked(role)) return;
    const { texts } = this.#page;
    const start = texts.length;
    if (isContainer(element)) {
      this.#children(element, style, scope, rank);
      control.name = texts[start] ?? "";
    } else {
      const naming = { seen: "", faint: "" };
      this.#children(element, style, { ...scope, naming }, rank);
      control.name = naming.seen.trim() || naming.faint.trim() || captionOf(element, role) || "";
    }
  }

  #popup(element: HTMLElement, role: string, scope: Scope, rank: number): void {
    const isDialog = role.endsWith("dialog");
    // A menu or a list may also be a fixed part of the page.
    if (!isDialog && !isFloating(element)) return;
    scope.isInPopup = true;
    this.#popups.push(element);
    if ((isNativeModal(element) || element.ariaModal === "true") && !scope.isOutOfReach)
      this.#modals.push(element);
    this.#add({ element, role, isPopup: true }, scope, rank);
    this.#line = undefined;
  }

  #add(known: Pick<Control, "element" | "role" | "isPopup">, scope: Scope, rank: number): Control {
    const control = {
      ...known,
      name: "",
      heading: this.#heading,
      isOutOfReach: Boolean(scope.isOutOfReach),
    };
    this.#page.controls.push(control);
    this.#put(control, scope, rank);
    return control;
  }

  #text(text: string, scope: Scope, rank: number): void {
    const { naming } = scope;
    if (naming) naming[scope.isFaint ? "faint" : "seen"] += text;
    if (scope.isFaint) return;
    if (text !== " " && !scope.isTime) this.#page.texts.push(text.trim());
    if (naming || scope.isMuted || (text === " " && !this.#line)) return;
    for (let at = 0; at < text.length; ) {
      const space = text.length - at > LONGEST_LINE ? text.lastIndexOf(" ", at + LONGEST_LINE) : -1;
      const end = space > at ? space : at + LONGEST_LINE;
      this.#put(text.slice(at, end), scope, rank + Math.floor(at / LONGEST_LINE));
      at = end;
    }
  }

  #put(part: string | Control, scope: Scope, rank: number): void {
    const length = typeof part === "string" ? part.length : 30;
    if (!this.#line || this.#length + length > 2 * LONGEST_LINE) {
      const { table, isMessage = false, isInPopup } = scope;
      // A popup and a message come before the page, and keep their own order.
      const lead = isMessage || isInPopup ? RANK_OF_AN_END * 5 : 0;
      this.#line = { parts: [], rank: rank - lead, header: table?.header, isMessage };
      if (table && scope.isInRow) table.header ??= this.#line;
      this.#page.lines.push(this.#line);
      this.#length = 0;
    }
    this.#line.isMessage ||= Boolean(scope.isMessage);
    this.#line.parts.push(part);
    this.#length += length;
  }

  /** What the user reads on it comes first for a button, since a question must show that. */
  #nameOf({ element, role, name: content }: Control): string {
    const labelled = (it: HTMLElement) =>
      labelOf(it, { label: this.#labels.get(it) ?? null, isReadable });
    const isInputButton = element.localName === "input" && role === "button";
    const own = isInputButton ? (element as HTMLInputElement).value : content;
    const standsFor =
      role === "combobox" && (hiddenSelectOf(element) ?? element.querySelector("input"));
    // The list's `aria-labelledby` tells how to use buttons that are not shown.
    const ofPair =
      availableListOf(element) && tidy((element as HTMLSelectElement).labels[0]?.textContent);
    const label = ofPair || (standsFor && labelled(standsFor)) || labelled(element);
    const name =
      (label && /[\p{L}\p{N}]{2}/u.test(own) && !label.includes(own) && role === "button"
        ? `${own} (${label})`
        : label) ||
      own ||
      ["title", "placeholder", "alt"].map((it) => tidy(element.getAttribute(it))).find(Boolean) ||
      (isField({ element, role }) ? columnOf(element) : titleIn(element)) ||
      tidy(element.getAttribute("name")) ||
      (element.localName === "input" && (element as HTMLInputElement).type) ||
      "";
    return name.replace(/\s+/g, " ").slice(0, LONGEST_NAME);
  }
}

function columnOf(field: HTMLElement): string | undefined {
  const cell = field.closest("td");
  const row = cell?.parentElement as HTMLTableRowElement | undefined;
  const heads = cell?.closest("table")?.tHead?.rows[0]?.cells;
  if (!cell || heads?.length !== row?.cells?.length) return undefined;
  return tidy(textIn(heads?.[cell.cellIndex], isReadable));
}

function titleIn(element: HTMLElement): string | undefined {
  const icon = element.querySelector("[title]");
  return icon && isReadable(icon) ? tidy(icon.getAttribute("title")) : undefined;
}

/** The words for what has no text of its own. */
function captionOf(element: HTMLElement, role: string | null): string | null | undefined {
  switch (element.localName) {
    case "img":
      return element.getAttribute("alt") ?? element.getAttribute("aria-label");
    case "svg":
      return element.getAttribute("aria-label") ?? element.querySelector("title")?.textContent;
    case "progress":
    case "meter": {
      const { value, max } = element as HTMLMeterElement;
      return element.hasAttribute("value") ? `${value} of ${max}` : undefined;
    }
    default:
      return role === "radiogroup" || role === "img" ? element.getAttribute("aria-label") : null;
  }
}

/** Apps hide these inputs, and style a label or a box in their place. */
function isBehindItsDrawing(element: HTMLElement): boolean {
  if (!element.matches("input:is([type=checkbox],[type=radio],[type=range],[type=file])"))
    return false;
  return (
    getComputedStyle(element).display !== "none" ||
    [...((element as HTMLInputElement).labels ?? [])].some(isReadable)
  );
}

function looksClickable(element: HTMLElement, showsHand: boolean): boolean {
  if (!showsHand && !element.matches(HANDLERS)) return false;
  if (element.matches("body,form,label,[hx-trigger]:not([hx-trigger*=click])")) return false;
  const inner = element.localName !== "tr" && element.querySelector(CONTROLS);
  // A wrapper, such as the box that MUI draws around a checkbox, is not a second control.
  return (
    !inner || (inner.matches("a,button") && tidy(inner.textContent) !== tidy(element.textContent))
  );
}

/** A row or a card that can be clicked keeps its content on the screen. */
function isContainer(element: HTMLElement): boolean {
  if (element.localName === "tr" || element.role === "treeitem") return true;
  return (
    element.childElementCount > 1 &&
    (element.querySelector("a[href],button") !== null ||
      (element.textContent as string).replace(/\s+/g, "").length > LONGEST_NAME)
  );
}

function isFloating(element: HTMLElement): boolean {
  for (let it: HTMLElement | null = element, up = 0; it && up < 4; it = it.parentElement, up++)
    if (/absolute|fixed/.test(getComputedStyle(it).position)) return true;
  return false;
}

/** Select2, which Django's admin uses, draws a combobox after the `<select>` that has the label. */
function hiddenSelectOf(element: HTMLElement): HTMLElement | undefined {
  const before = element.closest(".select2")?.previousElementSibling;
  return before?.localName === "select" ? (before as HTMLElement) : undefined;
}
