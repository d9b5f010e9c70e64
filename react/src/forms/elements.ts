// Finds the elements that show each registered field, and the <form> that they are in.
import type { UseFormReturn } from "react-hook-form";
import { isFormControl, type RegisteredField, registeredFields } from "./internals.js";
import { closest, type Owner, renderedElements } from "./react-tree.js";

const ROLES = ["radio", "checkbox", "switch", "combobox", "slider", "textbox"];
const CONTROLS = `input,select,textarea,button,${ROLES.map((role) => `[role=${role}]`)}`;

export interface Shown extends RegisteredField {
  isNative: boolean;
  ownerOf(element: HTMLElement): Owner | undefined;
}

/** Every registered field by its path. A `Controller` has the elements that it rendered. */
export function shownFields(form: UseFormReturn): Map<string, Shown> {
  let tree: Map<HTMLElement, Owner> | undefined;
  const owners = (): Map<HTMLElement, Owner> => (tree ??= renderedElements(CONTROLS));
  const ownerOf = (element: HTMLElement): Owner | undefined => owners().get(element);
  const fields = new Map<string, Shown>();
  for (const field of registeredFields(form)) {
    fields.set(field.name, { ...field, isNative: field.elements.length > 0, ownerOf });
  }
  const controlled = [...fields.values()].filter(
    ({ isMounted, isNative }) => isMounted && !isNative,
  );
  if (controlled.length === 0) return fields;

  for (const [element, owner] of owners()) {
    const field = fields.get(controllerName(form, owner) ?? "");
    if (field?.isMounted && !field.isNative) field.elements.push(element);
  }
  const lost = controlled.filter(({ elements }) => elements.length === 0);
  const scope = lost.length > 0 ? formElement(fields) : undefined;
  for (const field of lost) {
    field.elements = ([...(scope?.elements ?? [])] as HTMLElement[]).filter(
      (element) => element.getAttribute("name") === field.name,
    );
  }
  return fields;
}

/** What the form's `Controller`s draw, whether or not it is a control that we know. */
export function controllerElements(form: UseFormReturn): HTMLElement[] {
  const drawn = [...renderedElements("body *")];
  return drawn.flatMap(([element, owner]) => (controllerName(form, owner) ? element : []));
}

/** The name of the field that an element is inside, if that is a field of this form. */
function controllerName(form: UseFormReturn, owner: Owner): string | undefined {
  const named = closest(
    owner,
    ({ name, render, control }) =>
      typeof name === "string" && (typeof render === "function" || isFormControl(control)),
  );
  const { control = form.control } = closest(owner, (props) => isFormControl(props.control)) ?? {};
  return control === form.control ? (named?.name as string | undefined) : undefined;
}

export function formElement(fields: Map<string, Shown>): HTMLFormElement | undefined {
  const mounted = [...fields.values()].filter(({ isMounted }) => isMounted);
  const elements = mounted.flatMap((field) => field.elements) as HTMLInputElement[];
  const owner = elements.find((element) => element.isConnected && element.form)?.form;
  if (owner) return owner;
  // Only names are left to go by, and a tie must not submit the wrong form.
  const scores = [...document.forms].map(
    (candidate) => mounted.filter(({ name }) => candidate.elements.namedItem(name)).length,
  );
  const best = Math.max(1, ...scores);
  const at = scores.indexOf(best);
  return at === scores.lastIndexOf(best) ? document.forms[at] : undefined;
}
