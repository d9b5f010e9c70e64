import { useContext } from "react";
import type { ZodType } from "zod";
import { onDemand } from "../core/on-demand.js";
import type { Binding } from "../forms/binding.js";
import { PilotContext } from "../provider/context.js";
import { useOffer } from "./use-offer.js";

/** What `useForm()` returns, described so that apps without react-hook-form still type-check. */
type Form = { control: object } & Record<"setValue" | "subscribe", (...args: never[]) => unknown>;

export interface PilotFormOptions {
  /** The middle of the tools' names. The default is `form`. */
  name?: string;
  /** Which tools ask the user first. Both do by default. */
  confirm?: { submit?: boolean; reset?: boolean };
  /** Describes the fields whose controls do not, such as a date picker or a combobox. */
  schema?: ZodType;
  /** Shows the model the form's values, but for passwords, card details and one-time codes. */
  showValues?: boolean;
  /** Whether the form is showing. By default it is while one of its controls can be seen. */
  isOpen?: boolean;
  /** Shows the form, as by opening its dialog. Until then, the model is offered nothing else. */
  open?: () => unknown;
}

/** Lets the model fill in, submit and reset a react-hook-form form. Returns the form. */
export function usePilotForm<F extends Form>(form: F, options: PilotFormOptions = {}): F {
  if (process.env.NODE_ENV !== "production" && typeof form?.setValue !== "function") {
    throw new TypeError(
      'usePilotForm takes the result of useForm() itself: usePilotForm(form, { name: "contact" }), ' +
        "not usePilotForm({ form }).",
    );
  }
  const { name = "form" } = options;
  const chat = useContext(PilotContext)?.chat;
  const binding: Binding = {
    ...options,
    name,
    form: form as unknown as Binding["form"],
    newest: () => newest(),
    rendered: async () => chat?.rendered(),
  };
  const newest = useOffer(onDemand("form", name, binding, () => import("../forms/index.js")));
  return form;
}
