// What tells a control from every other: its page, its name, its row, and what it would send. The element
// cannot, since a render may replace it, or give it to another row.
import { ancestors, closest } from "../core/dom.js";
import { effectOf, formOf } from "./effects.js";
import { isField } from "./roles.js";
import { heldBy, holdsSecret } from "./values.js";
import type { Control, Page } from "./walk.js";

const ROW = "tr,[role=row]";
const ITEM = "li,article,[role=listitem],[role=article]";
const TEXT_FIELD = "textarea,input:is(:not([type]),[type=text],[type=email],[type=url])";
const MOST_TEXTS = { ofARow: 60, nearby: 8 };
/** The attributes that say which record a control acts on. */
const TARGETS =
  /^(href|formaction|onclick|(data-)?hx-(get|post|put|patch|delete|vals)|data-(\w+-)?(id|pk|key|url))$/;
/** These hidden inputs differ at each load of the same form. */
const TOKEN = /[cx]srf|token|nonce|(^|[^a-z])(time(stamp)?|sig(nature)?)$/i;

/** Controls that look the same in every way are told apart by their elements, while those last. */
const serials = new WeakMap<Element, number>();

interface Place {
  row: string[];
  /** The control and its namesakes whose rows have the same words. Only these can have the same key. */
  alike: Control[];
  /** Nothing, for a control that has no namesake. */
  shared: Set<Element> | undefined;
}

export class Identities {
  readonly #page: Page;
  readonly #namesakes = new Map<string, Control[]>();
  readonly #keys = new Map<Control, string>();
  readonly #places = new Map<Control, Place>();
  readonly #forms = new Map<HTMLFormElement, string>();
  #byElement: Map<Element, Control> | undefined;

  constructor(page: Page) {
    this.#page = page;
    for (const control of page.controls) addTo(this.#namesakes, nameOf(control), control);
  }

  /** It is a hash, so that it can be stored without the page's text. */
  keyOf(control: Control): string {
    if (!this.#keys.has(control)) this.#identify(this.#placeOf(control));
    return this.#keys.get(control) as string;
  }

  /** The texts of the row, the item or the card that it belongs to, without its own name. */
  rowOf(control: Control): string[] {
    return this.#placeOf(control).row;
  }

  #placeOf(control: Control): Place {
    if (!this.#places.has(control)) this.#place(this.#namesakes.get(nameOf(control)) as Control[]);
    return this.#places.get(control) as Place;
  }

  #place(namesakes: Control[]): void {
    const shared = namesakes.length > 1 ? sharedAncestors(namesakes) : undefined;
    const byWords = new Map<string, Control[]>();
    for (const [at, control] of namesakes.entries()) {
      const row = this.#row(control, shared) ?? this.#flatRow(namesakes, at, shared);
      // A number may be only a row's place in its list.
      const alike = addTo(byWords, row.join().replace(/\d/g, ""), control);
      this.#places.set(control, { row, alike, shared });
    }
  }

  #identify({ alike, shared }: Place): void {
    const byKey = new Map<string, Control[]>();
    for (const control of alike) {
      const { element, heading } = control;
      const row = this.rowOf(control);
      const key = hash([
        location.href,
        element.ownerDocument.location?.href,
        nameOf(control),
        row[0] ? row : heading,
        this.#target(control),
        shared && alike.length > 1 && this.#firstValue(control, shared),
      ]);
      addTo(byKey, key, control);
    }
    for (const [key, twins] of byKey)
      for (const it of twins)
        this.#keys.set(it, twins[1] ? hash([key, twins.length, serialOf(it.element)]) : key);
  }

  /** Nothing, for one of several that have no element for their row. */
  #row(control: Control, shared: Set<Element> | undefined): string[] | undefined {
    const { element } = control;
    const { texts, spans } = this.#page;
    const [from, to] = spans.get(element) as [number, number];
    const others = (around: Element | undefined): string[] => {
      const [start, end] = (around && spans.get(around)) ?? [from, to];
      if (around === element && around.matches(ROW)) return texts.slice(start, end);
      const half = MOST_TEXTS.ofARow / 2;
      return [
        ...texts.slice(Math.max(start, from - half), from),
        ...texts.slice(to, Math.min(end, to + half)),
      ];
    };
    const row = others(closest(element, ROW));
    if (row[0] || control.isPopup) return row;
    const chain = ancestors(element);
    if (shared) {
      const own = others(chain.findLast((it) => !shared.has(it)));
      return own[0] ? own : undefined;
    }
    const item = others(closest(element, ITEM));
    if (item[0] || isField(control) || formOf(element) || effectOf(control) !== "act") return item;
    const isSmall = (it: Element): boolean => {
      const [start, end] = spans.get(it) ?? [0, Infinity];
      return end - start <= MOST_TEXTS.nearby;
    };
    return others(chain.findLast(isSmall));
  }

  /** In a flat list, a row is the text between two such controls. The list's ends tell which of them it is for. */
  #flatRow(namesakes: Control[], at: number, shared: Set<Element> | undefined): string[] {
    const { texts, spans } = this.#page;
    const list = ancestors((namesakes[at] as Control).element).find((it) => shared?.has(it));
    const [start, end] = (list && spans.get(list)) ?? [0, texts.length];
    const spanOf = (index: number) => spans.get(namesakes[index]?.element as Element);
    const gapBefore = (index: number): [number, number] => [
      Math.max(start, spanOf(index - 1)?.[1] ?? start),
      Math.min(end, spanOf(index)?.[0] ?? end),
    ];
    const sizeBefore = (index: number) => gapBefore(index)[1] - gapBefore(index)[0];
    const leads =
      sizeBefore(0) < Math.min(sizeBefore(1), sizeBefore(namesakes.length)) && sizeBefore(0) >= 0;
    const [from, to] = gapBefore(leads ? at + 1 : at);
    const most = MOST_TEXTS.nearby / 2;
    return leads
      ? texts.slice(from, Math.min(to, from + most))
      : texts.slice(Math.max(from, to - most), to);
  }

  /** In an editable list, what names a row is in its first field. */
  #firstValue({ element }: Control, shared: Set<Element>): unknown {
    const row = ancestors(element).findLast((it) => !shared.has(it));
    const first = row !== element && row?.querySelector(TEXT_FIELD);
    if (!first) return undefined;
    this.#byElement ??= new Map(this.#page.controls.map((it) => [it.element, it]));
    const field = this.#byElement.get(first);
    return field && !holdsSecret(field) && heldBy(field);
  }

  #target(control: Control): string {
    const { element } = control;
    const names = element.getAttributeNames().filter((name) => TARGETS.test(name));
    // A text field's `value` attribute follows what is typed in it.
    if (element.matches("button,[type=submit],[type=checkbox],[type=radio]")) names.push("value");
    const own = [...names, "name"].map((name) => element.getAttribute(name)).join();
    const form = !isField(control) && formOf(element);
    if (!form) return own;
    if (!this.#forms.has(form)) this.#forms.set(form, hash(hiddenTargets(form)));
    return own + this.#forms.get(form);
  }
}

function addTo(groups: Map<string, Control[]>, key: string, control: Control): Control[] {
  const group = groups.get(key) ?? [];
  group.push(control);
  groups.set(key, group);
  return group;
}

function serialOf(element: Element): number | undefined {
  if (!serials.has(element)) serials.set(element, Math.random());
  return serials.get(element);
}

function nameOf({ role, name }: Control): string {
  return `${role} ${name}`;
}

/** The elements that hold more than one of these. Each control's row is the largest that does not. */
function sharedAncestors(controls: Control[]): Set<Element> {
  const [once, shared] = [new Set<Element>(), new Set<Element>()];
  for (const { element } of controls) {
    for (const around of ancestors(element)) {
      if (shared.has(around)) break;
      (once.has(around) ? shared : once).add(around);
    }
  }
  return shared;
}

function hiddenTargets(form: HTMLFormElement): unknown[] {
  const hidden = [...form.querySelectorAll<HTMLInputElement>("input[type=hidden]")];
  const names = form.getAttributeNames().filter((name) => name === "action" || TARGETS.test(name));
  return [
    ...names.map((name) => form.getAttribute(name)),
    ...hidden.flatMap(({ name, value }) => (TOKEN.test(name) ? [] : [name, value])),
  ];
}

/** Two 32-bit lanes. The platform's digests are asynchronous, and a page must not change meanwhile. */
function hash(parts: unknown[]): string {
  const text = JSON.stringify(parts);
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ low, 0x85ebca6b);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}
