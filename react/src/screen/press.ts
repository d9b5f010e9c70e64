// Presses a control, and says beforehand what the press is about.
import { click, pressKey } from "../controls/events.js";
import { isLocked } from "../controls/traits.js";
import { namesOf, unsavedTyping } from "../controls/typing.js";
import { ancestors, closest, contains } from "../core/dom.js";
import type { Report } from "../core/offer.js";
import { currentPath, settleAfter } from "../navigation/settle.js";
import { effectOf, formOf, linkOf } from "./effects.js";
import { outline } from "./outline.js";
import { Reading, shownValue } from "./reading.js";
import { type REASONS, reportOf } from "./reports.js";
import { isField, isTicked } from "./roles.js";
import { quoted } from "./text.js";
import { heldBy, holdsSecret, isEmpty } from "./values.js";
import type { Control } from "./walk.js";

/** A question about a longer form leaves out the fields that are empty. */
const MOST_FIELDS_WITH_EMPTY = 10;
const ROW = "tr,li,[role=row]";

/** Why no yes could make this press happen. */
export function whyNot(control: Control): keyof typeof REASONS | undefined {
  if (effectOf(control) === "away") return "screenOtherSite";
  if (control.role === "file") return "fieldFile";
  return isLocked(control.element) ? "screenDisabled" : undefined;
}

export function needsConsent(control: Control): boolean {
  return effectOf(control) === "act" || typingLostBy(control).length > 0;
}

function typingLostBy(control: Control): HTMLElement[] {
  const { element, isPopup } = control;
  if (isPopup) return unsavedTyping().filter((field) => contains(element, field));
  if (effectOf(control) !== "visit") return [];
  const form = element.localName !== "a" && formOf(element);
  return unsavedTyping().filter((field) => formOf(field) !== form);
}

/** The control with its row or its heading, and the values that go with it. */
export function pressPreview(reading: Reading, control: Control): object {
  const { element, role, name } = control;
  const placed = placeOf(reading, control);
  const row = placed && reading.rowText(placed);
  const fields =
    effectOf(control) === "act"
      ? fieldsFor(reading, control, Boolean(row && closest(element, ROW)))
      : [];
  // The question has named this row already.
  const labels = reading.labelsOf(fields).map((label, at) => {
    const field = fields[at] as Control;
    if (!contains(closest(element, ROW), field.element)) return label;
    return fields.some((it) => it !== field && it.name === field.name) ? label : field.name;
  });
  const typing = namesOf(typingLostBy(control));
  const held = heldBy(control);
  return {
    [role]: name,
    turns: isTicked(role) ? (held && role !== "radio" ? "off" : "on") : undefined,
    with: row,
    under: (!row && placed?.heading) || undefined,
    page: linkOf(element)?.pathname,
    values: fields[0] && Object.fromEntries(fields.map((it, at) => [labels[at], shownValue(it)])),
    typingThatIsLost: typing[0] && typing,
  };
}

/** A menu may be drawn at the page's end, so its items belong where the control that opened it is. */
function placeOf(reading: Reading, control: Control): Control | undefined {
  const { controls } = reading.page;
  const menu = closest(control.element.parentElement, "[role=menu]");
  if (!controls.some((it) => it.isPopup && it.element === menu)) return control;
  if (closest(menu?.parentElement ?? null, ROW)) return control;
  const openers = controls.filter(
    ({ element }) =>
      element.matches("[aria-haspopup][aria-expanded=true]") && !closest(element, "[role=menu]"),
  );
  // The wrong row would mislead the user, where none only tells them less.
  return openers.length === 1 ? openers[0] : undefined;
}

/** Those of its form or dialog. Without one, a button may act on the nearest, such as a table's ticks. */
function fieldsFor({ page }: Reading, control: Control, isInRow: boolean): Control[] {
  const { element } = control;
  const all = page.controls.filter((it) => isField(it) && it !== control);
  const form = formOf(element);
  const holders = new Set(form ? [] : all.flatMap((it) => ancestors(it.element)));
  const own = closest(element, isInRow ? ROW : "dialog,[role$=dialog]");
  const around = own ?? ancestors(element).find((it) => holders.has(it));
  const fields = all.filter((it) =>
    form ? formOf(it.element) === form : !formOf(it.element) && contains(around, it.element),
  );
  const keepsEmpty = (form || own) && fields.length <= MOST_FIELDS_WITH_EMPTY;
  // The rows that are not ticked would bury those that are.
  const isChoice = (it: Control) =>
    it.role === "radio" || (isTicked(it.role) && !isInRow && closest(it.element, "tr,[role=row]"));
  return fields.filter((it) => (keepsEmpty && !isChoice(it)) || !isEmpty(heldBy(it)));
}

/** Nothing may come between `before` being read and this being called. */
export async function press(
  before: Reading,
  control: Control,
  rendered: () => Promise<void>,
): Promise<Report> {
  const { element, name } = control;
  const view = element.ownerDocument.defaultView as Window;
  const [path, messages, text] = [currentPath(), before.messages(), wholeText(before)];
  const stopOutlining = outline(element);
  const invalid: HTMLInputElement[] = [];
  function act(): void {
    const form = formOf(element);
    const onInvalid = ({ target }: Event) => invalid.push(target as HTMLInputElement);
    form?.addEventListener("invalid", onInvalid, true);
    if (control.isPopup) close(element);
    else inThisTab(element, () => click(element));
    form?.removeEventListener("invalid", onInvalid, true);
  }
  const seen = await settleAfter(act, rendered, view).finally(stopOutlining);
  const did = control.isPopup ? `Pressed Escape in ${quoted(name)}.` : `Pressed ${quoted(name)}.`;
  if (seen.isLeaving) return reportOf(did, seen, []);

  const after = new Reading();
  const news = after.messages().filter((message) => !messages.includes(message));
  // A script may check a field for its own ends, under a rule that it then takes back.
  const stillInvalid = invalid.filter(({ validity }) => !validity?.valid);
  if (stillInvalid[0] && seen.writes.length === 0) {
    const problems = stillInvalid.map((input) => {
      const field = after.page.controls.find((it) => it.element === input);
      // A browser's message may quote the value.
      const isShown = field && (!holdsSecret(field) || input.validity.valueMissing);
      return {
        field: field?.name ?? "A hidden field",
        message: isShown ? input.validationMessage : "It is not valid.",
      };
    });
    const why = problems.map(({ field, message }) => `${field}: ${message}`).join(" ");
    return reportOf(`${did} The form was not submitted. ${why}`, seen, news, problems);
  }
  if (currentPath() !== path)
    return reportOf(`${did} The page is now ${currentPath()}.`, seen, news);
  if (wholeText(after) !== text) return reportOf(`${did} The screen shows the result.`, seen, news);
  const hint = isField(control) ? " To set this field, call screen_fill." : "";
  return reportOf(`${did} Nothing on the screen changed.${hint}`, seen, news);
}

function wholeText({ page, writer }: Reading): string {
  return page.lines.map((line) => writer.textOf(line)).join("\n");
}

export function close(popup: HTMLElement): void {
  pressKey(popup, "Escape", 27);
  // The browser closes its own only for a real key.
  if (
    popup.matches("dialog[open]") &&
    popup.dispatchEvent(new Event("cancel", { cancelable: true }))
  )
    (popup as HTMLDialogElement).close();
  else if (popup.matches(":popover-open")) popup.hidePopover();
}

/** The chat could not follow the user to a new tab, which a browser would block anyway. */
function inThisTab(element: HTMLElement, act: () => void): void {
  const { ownerDocument: page } = element;
  const isLink = element.localName === "a";
  const form = isLink ? undefined : formOf(element);
  const name = isLink ? "target" : "formtarget";
  const own = element.getAttribute(name);
  const target =
    own ??
    form?.getAttribute("target") ??
    page.querySelector("base[target]")?.getAttribute("target");
  const frames = [...page.querySelectorAll("iframe"), ...document.querySelectorAll("iframe")];
  const opensTab =
    (isLink || form) &&
    target &&
    !/^_(self|parent|top)$/i.test(target) &&
    !frames.some((it) => it.name === target);
  if (opensTab) element.setAttribute(name, "_self");
  act();
  if (!opensTab) return;
  if (own === null) element.removeAttribute(name);
  else element.setAttribute(name, own);
}
