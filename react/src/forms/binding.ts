import type { UseFormReturn } from "react-hook-form";
import type { ZodType } from "zod";
import type { Offer } from "../core/offer.js";
import type { Field } from "./fields.js";

/** A form, and what `usePilotForm` was told about it. */
export interface Binding {
  form: UseFormReturn;
  name: string;
  confirm?: { submit?: boolean; reset?: boolean };
  schema?: ZodType;
  showValues?: boolean;
  isOpen?: boolean;
  open?(): unknown;
  /** What the newest render offers, or nothing after unmounting. */
  newest(): Offer | undefined;
  /** Resolves once the page shows the effects of everything so far. */
  rendered(): Promise<void>;
}

/** What is known of a form that its present state does not show. The keys are columns. */
interface Memory {
  /** A password stays one while its control shows it, or is off the page. */
  secrets: Set<string>;
  /** The fields whose controls have been read. */
  seen: Set<string>;
  isWatched?: boolean;
  /** It grows whenever valid values are submitted, from the first question about a submit on. */
  submits?: number;
  /** What a row is like, for a list that is empty. */
  rows: Map<string, Field>;
  /** The texts that the model wrote. */
  written: Set<string>;
}

const memories = new WeakMap<object, Memory>();

export function memoryOf({ form }: Binding): Memory {
  const memory = memories.get(form.control) ?? {
    secrets: new Set(),
    seen: new Set(),
    rows: new Map(),
    written: new Set(),
  };
  memories.set(form.control, memory);
  return memory;
}
