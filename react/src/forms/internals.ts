// The only private names of react-hook-form that we use. It has no public way to list registered
// fields, to reach their elements, or to read its state without a render.
import type { UseFormReturn } from "react-hook-form";
import { isRecord } from "../core/json.js";

export interface RegisteredField {
  name: string;
  isMounted: boolean;
  /** Through react-hook-form, which then leaves the field out of a submission. */
  isDisabled: boolean;
  conversion: "number" | "date" | "custom" | undefined;
  /** None for a `Controller`, which keeps its elements to itself. */
  elements: HTMLElement[];
}

interface Field {
  name: string;
  disabled?: boolean;
  mount?: boolean;
  ref?: unknown;
  refs?: unknown[];
  valueAsNumber?: boolean;
  valueAsDate?: boolean;
  setValueAs?: unknown;
}

/** A `useFieldArray` with rules is registered too, and is left out here. */
export function registeredFields(form: UseFormReturn): RegisteredField[] {
  return walk(form.control._fields)
    .filter(({ name }) => !isFieldArray(form, name))
    .map((field) => ({
      name: field.name,
      isMounted: field.mount !== false,
      isDisabled: Boolean(field.disabled),
      conversion: conversionOf(field),
      elements: (field.refs ?? [field.ref]).filter((element) => element instanceof HTMLElement),
    }));
}

export function isFieldArray(form: UseFormReturn, path: string): boolean {
  return form.control._names.array.has(path);
}

export function defaultValues(form: UseFormReturn): object {
  return form.control._defaultValues;
}

export function isDisabled(form: UseFormReturn): boolean {
  return Boolean(form.control._options.disabled);
}

export function isSubmitting(form: UseFormReturn): boolean {
  return form.control._formState.isSubmitting;
}

export function errorsOf(form: UseFormReturn): object {
  return form.control._formState.errors;
}

/** Whether a prop called `control` is that of any form. */
export function isFormControl(control: unknown): boolean {
  return isRecord(control) && "_fields" in control;
}

function conversionOf(field: Field): RegisteredField["conversion"] {
  if (field.valueAsNumber) return "number";
  if (field.valueAsDate) return "date";
  return field.setValueAs ? "custom" : undefined;
}

function walk(node: unknown): Field[] {
  if (!isRecord(node) && !Array.isArray(node)) return [];
  return Object.entries(node).flatMap(([key, child]) =>
    key === "_f" ? [child as Field] : walk(child),
  );
}
