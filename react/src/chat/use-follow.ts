import { type RefObject, useCallback, useEffect, useRef, useState } from "react";

const NEAR_END_PX = 32;
const MARGIN_PX = 12;

interface Follow {
  scroller: RefObject<HTMLDivElement | null>;
  /** False once the user has scrolled up to read. */
  following: boolean;
  follow: () => void;
  /** Leaves the view where it is, though the list is about to change. */
  release: () => void;
}

/**
 * Keeps the end of a growing list in view, until the user scrolls away from it. After that, only a
 * new `request` returns to the end. `question` names the open question, which counts as the end.
 */
export function useFollow(request: unknown, question: string | undefined): Follow {
  const scroller = useRef<HTMLDivElement>(null);
  const pinned = useRef(true);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);

  const follow = useCallback(() => {
    pinned.current = true;
    setFollowing(true);
    const element = scroller.current;
    if (!element) return;
    element.scrollTop = endOf(element);
    // When the list shrinks this is a move upwards, which must not pass for the user's.
    lastTop.current = element.scrollTop;
  }, []);

  const release = useCallback(() => {
    pinned.current = false;
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each request returns to the end
  useEffect(follow, [request]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the next question may resize nothing
  useEffect(() => {
    if (pinned.current) follow();
  }, [question]);

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const onScroll = (): void => {
      // In a closed panel the list has no size, which would pass for being at its end.
      if (element.clientHeight === 0) return;
      const { scrollTop } = element;
      // Growth also moves the end away, so only a move upwards counts as leaving it.
      if (endOf(element) - scrollTop < NEAR_END_PX) pinned.current = true;
      else if (scrollTop < lastTop.current) pinned.current = false;
      lastTop.current = scrollTop;
      setFollowing(pinned.current);
    };
    // Apps test their pages in jsdom, which has no layout to observe.
    const sizes =
      typeof ResizeObserver === "undefined"
        ? undefined
        : new ResizeObserver(() => (pinned.current ? follow() : onScroll()));
    for (const box of [element, ...element.children]) sizes?.observe(box);
    element.addEventListener("scroll", onScroll);
    return () => {
      sizes?.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [follow]);

  return { scroller, following, follow, release };
}

/** The scroll position that shows the end, or the open question if queued calls would push it out. */
function endOf(list: HTMLElement): number {
  const end = list.scrollHeight - list.clientHeight;
  const card = list.querySelector("[data-status=waiting]")?.getBoundingClientRect();
  if (!card) return end;
  const top = list.scrollTop + card.top - list.getBoundingClientRect().top;
  return Math.min(end, top + Math.max(-MARGIN_PX, card.height + MARGIN_PX - list.clientHeight));
}
