// The only private names of react-hook-form that we use. It has no public way to list registered
// fields, to reach their elements, or to read isSubmitting without a render.
import type { UseFormReturn } from "react-hook-form";
import { isRecord } from "../core/json.js";

export interface RegisteredField {
  name: string;
  disabled: boolean;
  /** A `Controller` keeps its element to itself. */
  element: HTMLInputElement | undefined;
}

interface Field {
  name: string;
  disabled?: boolean;
  mount?: boolean;
  ref?: unknown;
  refs?: unknown[];
}

export function registeredFields(form: UseFormReturn): RegisteredField[] {
  return walk(form.control._fields).map(({ name, disabled, ref, refs }) => {
    const elements = (refs ?? [ref]).filter(
      (element): element is HTMLInputElement => element instanceof HTMLElement,
    );
    const locked = elements.length > 0 && elements.every((element) => element.disabled);
    return { name, disabled: Boolean(disabled) || locked, element: elements[0] };
  });
}

export function isSubmitting(form: UseFormReturn): boolean {
  return form.control._formState.isSubmitting;
}

function walk(node: unknown): Field[] {
  if (!isRecord(node) && !Array.isArray(node)) return [];
  return Object.entries(node).flatMap(([key, child]) => {
    if (key !== "_f") return walk(child);
    return (child as Field).mount === false ? [] : [child as Field];
  });
}
