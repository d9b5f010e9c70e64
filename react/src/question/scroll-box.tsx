import { type ReactNode, useEffect, useRef, useState } from "react";
import { useConfirmLabel } from "./labels.js";

// Less than this is padding, or a rounding error.
const SLACK_PX = 4;

/** A part of a question that scrolls. It says when there is more, since a phone shows no scrollbar. */
export function ScrollBox(props: { className: string; children: ReactNode }): ReactNode {
  const label = useConfirmLabel();
  const scroller = useRef<HTMLDivElement>(null);
  const [hasMore, setHasMore] = useState(false);

  useEffect(() => {
    const box = scroller.current;
    // Apps test their pages in jsdom, which has no layout to observe.
    if (!box || typeof ResizeObserver === "undefined") return;
    const measure = (): void =>
      setHasMore(box.scrollHeight - box.clientHeight - box.scrollTop > SLACK_PX);
    const sizes = new ResizeObserver(measure);
    for (const element of [box, ...box.children]) sizes.observe(element);
    box.addEventListener("scroll", measure);
    return () => {
      sizes.disconnect();
      box.removeEventListener("scroll", measure);
    };
  }, []);

  return (
    <div className="pilot-scroll-box" data-more={hasMore}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div ref={scroller} className={props.className} tabIndex={0}>
        <div>{props.children}</div>
      </div>
      {hasMore && (
        <button
          type="button"
          className="pilot-more"
          // The keyboard scrolls the box itself.
          tabIndex={-1}
          onClick={() => {
            const box = scroller.current;
            box?.focus({ preventScroll: true });
            box?.scrollBy(0, box.clientHeight * 0.7);
          }}
        >
          <span>{label("more")}</span>
        </button>
      )}
    </div>
  );
}
