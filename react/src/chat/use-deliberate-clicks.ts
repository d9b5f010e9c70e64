import { type MouseEvent, useRef } from "react";

/**
 * A capturing click handler. When the first half of a double click takes its button away, the
 * second half does not press whichever has come to lie there.
 */
export function useDeliberateClicks(): (event: MouseEvent) => void {
  const first = useRef<Element | null>(null);
  return (event) => {
    const target = (event.target as Element).closest("button, a, summary");
    if (event.detail <= 1) {
      first.current = target;
    } else if (target !== first.current) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
}
