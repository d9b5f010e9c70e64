import { startTransition, useEffect, useState } from "react";

// One pass commits a handler's own updates. The others commit what their effects set off, such as
// a redirect.
const PASSES = 3;
// A transition that suspends for ever must not hold the chat with it.
const LONGEST_WAIT_MS = 5000;

/** Lets code outside React wait until pending updates are committed and their effects have run. */
export class RenderBarrier {
  /** Set while `<RenderProbe>` is mounted. */
  pass: ((done: () => void) => void) | undefined;

  wait = (): Promise<void> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, LONGEST_WAIT_MS);
      const next = (left: number): void => {
        if (left > 0 && this.pass) {
          this.pass(() => next(left - 1));
        } else {
          clearTimeout(timer);
          resolve();
        }
      };
      next(PASSES);
    });
}

/** A transition commits after more urgent updates, and together with a router's own transition. */
export function RenderProbe({ barrier }: { barrier: RenderBarrier }): null {
  const [passes, setPasses] = useState<{ done?: () => void }[]>([]);

  useEffect(() => {
    barrier.pass = (done) =>
      startTransition(() => setPasses((all) => [...all.filter((pass) => pass.done), { done }]));
    return () => {
      barrier.pass = undefined;
    };
  }, [barrier]);

  useEffect(() => {
    for (const pass of passes) {
      // The effects of the rest of this commit have yet to run.
      if (pass.done) queueMicrotask(pass.done);
      pass.done = undefined;
    }
  }, [passes]);

  return null;
}
