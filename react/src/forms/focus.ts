import type { Binding } from "./binding.js";
import { shownFields } from "./elements.js";
import { inputsIn, type Rows } from "./fields.js";

/**
 * `useFieldArray` mounts every row anew when its list is set from outside. This moves the focus and
 * the caret to the same cell's new element before another key can arrive. It returns its own end.
 */
export function keepFocus({ form }: Binding, path: string, after: Rows): () => void {
  const active = document.activeElement as HTMLInputElement;
  const [cell, input] =
    inputsIn(after, path).find(([, it]) => it.control?.elements.includes(active)) ?? [];
  if (!cell) return () => {};
  const index = input?.control?.elements.indexOf(active) ?? 0;
  const observer = new MutationObserver(() => {
    if (active.isConnected) return;
    observer.disconnect();
    if (document.activeElement !== document.body) return;
    const element = shownFields(form).get(cell)?.elements[index] as HTMLInputElement | undefined;
    element?.focus({ preventScroll: true });
    const { selectionStart, selectionEnd, selectionDirection } = active;
    if (typeof selectionStart === "number") {
      element?.setSelectionRange?.(selectionStart, selectionEnd, selectionDirection ?? undefined);
    }
  });
  observer.observe(document.body, { childList: true, subtree: true });
  return () => observer.disconnect();
}
