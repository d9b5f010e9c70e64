// What using a control would do, as far as its markup says. In doubt it acts, and so the user is asked.
import { isSearchBox } from "../controls/typing.js";
import { closest } from "../core/dom.js";
import { isField, isTicked } from "./roles.js";
import type { Control } from "./walk.js";
import { ACTING } from "./writes.js";

/** `view` changes what this page shows, `visit` shows another page, and `away` would leave the origin. */
export type Effect = "view" | "visit" | "act" | "away";

/** The attributes by which htmx, Turbo, Rails, Unpoly, Alpine, Livewire and plain HTML make an element act. */
const HANDLER =
  /^((data-)?hx-(post|put|patch|delete|confirm|on.*)|(data-(turbo-)?|up-)(method|confirm|remote|action)|on(click|submit|change|input|blur|mousedown|mouseup)|(@|x-on:|wire:|phx-).+|ping|download)$/;
const OPENER =
  "summary,[role=tab],[aria-expanded],[aria-haspopup]:not([aria-haspopup=false]),[popovertarget],[command=show-modal],[command$=popover],[data-bs-toggle]:not([data-bs-toggle=tooltip],[data-bs-toggle=button])";
const SUBMIT = "button:not([type=button],[type=reset]),input:is([type=submit],[type=image])";
const DIALOG = "dialog,[role=dialog],[role=alertdialog]";

export function effectOf(control: Control): Effect {
  const { element } = control;
  const form = element.matches(SUBMIT) ? formOf(element) : undefined;
  const address = form ? actionOf(form, element) : linkOf(element);
  if (address && leavesOrigin(address)) return "away";
  if (isSafe(element)) return address ? "visit" : "view";
  if (control.isPopup) return "view";
  if (hasHandler(element)) return "act";
  if (form) return isQuery(form, element) ? "visit" : "act";
  if (isField(control)) return !isTicked(control.role) || !savesAtOnce(control) ? "view" : "act";
  if (address) return mayAct(address, control) ? "act" : "visit";
  return element.matches(OPENER) || isAnchor(element) ? "view" : "act";
}

/** Whether a change to a field may be saved with no press after it. */
export function savesAtOnce({ element, role }: Control): boolean {
  if (isSafe(element)) return false;
  if (hasHandler(element)) return true;
  const form = formOf(element);
  if (!form) {
    const isText = element.matches("input,textarea") && !isTicked(role) && role !== "slider";
    return !(isText && (isSearchBox(element) || closest(element, DIALOG)));
  }
  const triggers = form.getAttribute("hx-trigger") ?? form.getAttribute("data-hx-trigger") ?? "";
  const hears = form.getAttributeNames().some((name) => /(change|input)(\.|$)/.test(name));
  if (isQuery(form)) return false;
  // A form that has no button must be saved by something else.
  const hasButton =
    form.querySelector("button,[type=submit],[type=image]") ??
    [...form.elements].some((it) => it.matches(SUBMIT));
  return hears || /change|input|key|blur|focusout/.test(triggers) || !hasButton;
}

export function submits(element: HTMLElement, form: HTMLFormElement | undefined): boolean {
  return form !== undefined && element.matches(SUBMIT) && formOf(element) === form;
}

export function isSafe(element: HTMLElement): boolean {
  return closest(element, "[data-pilot=safe]") !== undefined;
}

export function formOf(element: HTMLElement): HTMLFormElement | undefined {
  return (
    (element as HTMLInputElement).form ?? (closest(element, "form") as HTMLFormElement | undefined)
  );
}

/** Nothing, for a link that leads nowhere and so must have a handler. */
export function linkOf(element: HTMLElement): URL | undefined {
  const href = element.localName === "a" ? element.getAttribute("href")?.trim() : undefined;
  if (!href || /^#(?!\/)/.test(href)) return undefined;
  return addressOf(href, element);
}

function actionOf(form: HTMLFormElement, button?: HTMLElement): URL | undefined {
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  return addressOf(action || form.ownerDocument.URL, form);
}

function addressOf(text: string, element: Element): URL | undefined {
  const address = URL.canParse(text, element.baseURI) ? new URL(text, element.baseURI) : undefined;
  return address?.protocol === "javascript:" ? undefined : address;
}

/** An address in a link's query is often one that the server then redirects to. */
function leavesOrigin({ origin, searchParams }: URL): boolean {
  const isElsewhere = (text: string) =>
    /^\s*(https?:|[/\\]{2})/i.test(text) &&
    URL.canParse(text, origin) &&
    new URL(text, origin).origin !== origin;
  return origin !== location.origin || [...searchParams.values()].some(isElsewhere);
}

function mayAct({ pathname, search }: URL, { element, name }: Control): boolean {
  // Django's admin answers such a link with a page that asks.
  if (element.matches(".deletelink")) return false;
  return ACTING.test(pathname + search) || name.search(ACTING) === 0;
}

function isAnchor(element: HTMLElement): boolean {
  const id = element.matches("a[href^='#']") && element.getAttribute("href")?.slice(1);
  return Boolean(id && element.ownerDocument.getElementById(id));
}

function hasHandler(element: Element): boolean {
  return element.getAttributeNames().some((name) => HANDLER.test(name));
}

/** A form that a script handles has no method either, and its default of GET then says nothing. */
function isQuery(form: HTMLFormElement, button?: HTMLElement): boolean {
  const method = button?.getAttribute("formmethod") ?? form.getAttribute("method");
  const address = actionOf(form, button);
  if (!address || ACTING.test(address.pathname) || hasHandler(form)) return false;
  if (form.querySelector("[type=password]")) return false;
  if (method !== null) return method.toLowerCase() === "get";
  if (form.matches("[role=search],search *,[hx-get]")) return true;
  // React and Vue keep their listeners on the element.
  const isScripted = Reflect.ownKeys(form).some((key) => /__react|_vei/.test(String(key)));
  return form.hasAttribute("action") && !isScripted;
}
