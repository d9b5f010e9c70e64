import { type ReactNode, useLayoutEffect, useRef } from "react";
import { targetOf } from "../core/dom.js";
import { listen } from "./listen.js";

// Longer than a double click or a second tap, and than it takes to stop a hand that is under way.
const ARRIVAL_MS = 600;
// A typist's pause between two fields is shorter.
const TYPING_MS = 1000;
const NAVIGATION = /^(Tab|Shift|Escape|Arrow|Page|Home|End)/;

interface Props {
  /** A question that moves has arrived anew. */
  place: unknown;
  children: ReactNode;
}

/**
 * Makes a question's controls inert when it has just appeared, and while the user is typing
 * elsewhere. Tab then passes them by, and a click falls through.
 */
export function InputDelay({ place, children }: Props): ReactNode {
  const root = useRef<HTMLDivElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: another place starts the wait again
  useLayoutEffect(() => {
    const controls = root.current as HTMLDivElement;
    const question = controls.parentElement as HTMLElement;
    const waits = new Map<"arrival" | "typing", ReturnType<typeof setTimeout>>();

    function wait(kind: "arrival" | "typing", ms: number): void {
      clearTimeout(waits.get(kind));
      if (ms > 0)
        waits.set(
          kind,
          setTimeout(() => wait(kind, 0), ms),
        );
      else waits.delete(kind);
      controls.toggleAttribute("inert", waits.size > 0);
      controls.toggleAttribute("data-arriving", waits.has("arrival"));
    }

    function onKeyDown(event: KeyboardEvent): void {
      const { key, code } = event;
      const target = targetOf(event);
      const isOurs =
        controls.contains(target) || (key === " " && target?.matches?.(".pilot-group input"));
      // WebKit on Linux has no `key` for Shift+Tab.
      const isTyping = !NAVIGATION.test(key) && code !== "Tab" && !isOurs;
      if (isTyping || waits.size > 0) wait("typing", TYPING_MS);
    }

    const stops = [
      listen(window, ["keydown"], onKeyDown),
      listen(question, ["pointerdown"], () => waits.has("arrival") && wait("arrival", ARRIVAL_MS)),
      // Someone who brings the mouse here has stopped typing.
      listen(question, ["pointermove"], () => wait("typing", 0)),
    ];
    wait("arrival", ARRIVAL_MS);
    return () => {
      for (const stop of stops) stop();
      for (const timer of waits.values()) clearTimeout(timer);
    };
  }, [place]);

  return (
    <div ref={root} className="pilot-guard">
      {children}
    </div>
  );
}

export function isDelayed(question: Element): boolean {
  return question.querySelector(".pilot-guard[inert]") !== null;
}
