import type { UseFormReturn } from "react-hook-form";
import { useOffer } from "./use-offer.js";

/** What `useForm()` returns, described so that apps without react-hook-form still type-check. */
type Form = { control: object } & Record<"setValue" | "subscribe", (...args: never[]) => unknown>;

export interface PilotFormOptions {
  /** The middle of the four tools' names. The default is `form`. */
  name?: string;
  /** Which tools ask the user first. Both do by default. */
  confirm?: { submit?: boolean; reset?: boolean };
}

let code: typeof import("../forms/index.js") | undefined;

async function load(): Promise<void> {
  code ??= await import("../forms/index.js");
}

/** Lets the model fill in, submit and reset a react-hook-form form. Returns the form. */
export function usePilotForm<F extends Form>(form: F, options: PilotFormOptions = {}): F {
  if (typeof form?.setValue !== "function") {
    throw new TypeError(
      'usePilotForm takes the result of useForm() itself: usePilotForm(form, { name: "contact" }), ' +
        "not usePilotForm({ form }).",
    );
  }
  const { name = "form", confirm = {} } = options;
  const bound = form as unknown as UseFormReturn;
  useOffer({
    kind: "form",
    name,
    load,
    fields: () => code?.fieldPaths(bound),
    tools: () => code?.formTools(bound, name, confirm) ?? [],
    state: () => undefined,
  });
  return form;
}
