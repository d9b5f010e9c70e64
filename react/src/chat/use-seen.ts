import { type RefObject, useEffect, useState } from "react";

/** Whether an element is in view. In jsdom, which has no layout, none ever is. */
export function useSeen(element: RefObject<Element | null>, enabled: boolean): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (!enabled || !element.current || typeof IntersectionObserver === "undefined") return;
    const observer = new IntersectionObserver((entries) =>
      setSeen(entries.at(-1)?.isIntersecting ?? false),
    );
    observer.observe(element.current);
    return () => {
      observer.disconnect();
      setSeen(false);
    };
  }, [element, enabled]);
  return enabled && seen;
}
