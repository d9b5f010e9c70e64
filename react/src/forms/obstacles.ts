// What can come between a form's question and its call. The question stays open all the same.
import type { Tool } from "../core/offer.js";
import type { Obstacle } from "../core/prompt.js";
import { isVisible } from "../core/visibility.js";
import { type Binding, memoryOf } from "./binding.js";
import { formElement, shownFields } from "./elements.js";
import { watchHandlerCalls } from "./handler.js";
import { isSubmitting } from "./internals.js";

export function withObstacles(binding: Binding, tool: Tool): Tool {
  function closed(): Obstacle | undefined {
    // A form that has unmounted has no offer, and its call ends as any such call does.
    const tools = binding.newest()?.tools() ?? [tool];
    const isOffered = tools.some(({ name, isBlocked }) => name === tool.name && !isBlocked);
    return isOffered ? undefined : "formNotShowing";
  }
  function watchSubmit(): () => Obstacle | undefined {
    const { form } = binding;
    const before = countSubmits(binding);
    const wasSubmitting = isSubmitting(form);
    return () => {
      if (wasSubmitting || countSubmits(binding) > before) return "formAlreadySubmitted";
      const element = formElement(shownFields(form));
      return closed() ?? (element && isSubmitDisabled(element) ? "formSubmitDisabled" : undefined);
    };
  }
  const isSubmit = tool.name === `submit_${binding.name}`;
  return { ...tool, watchObstacles: isSubmit ? watchSubmit : () => closed };
}

/** Whether the form has submit buttons, and the user could press none of them. */
export function isSubmitDisabled(element: HTMLFormElement): boolean {
  const all = ([...element.elements] as HTMLButtonElement[]).filter(
    (it) => it.type === "submit" && isVisible(it),
  );
  // A button with no type submits too, but beside one that has the type it is for something else.
  const declared = all.filter((it) => it.hasAttribute("type"));
  const buttons = declared.length > 0 ? declared : all;
  return buttons.length > 0 && buttons.every((it) => it.matches(":disabled,[aria-disabled=true]"));
}

/** The form's own `submitCount` includes invalid attempts, and a reset wipes it. */
function countSubmits(binding: Binding): number {
  const memory = memoryOf(binding);
  if (memory.submits === undefined) {
    memory.submits = 0;
    // The subscription ends with the form.
    watchHandlerCalls(binding.form, () => {
      memory.submits = (memory.submits ?? 0) + 1;
    });
  }
  return memory.submits;
}
