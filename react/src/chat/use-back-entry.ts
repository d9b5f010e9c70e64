import { useEffect, useRef } from "react";
import { type Panel, restore, watch } from "./back-entry.js";

/** Lets Back close a panel that fills the screen, and opens it again after a reload. */
export function useBackEntry({ kind, fillsScreen, isControlled, setOpen }: Panel): void {
  const newest = useRef(setOpen);
  useEffect(() => {
    newest.current = setOpen;
  });

  useEffect(() => restore(kind, () => newest.current(true)), [kind]);

  useEffect(
    () => watch({ kind, fillsScreen, isControlled, setOpen: (open) => newest.current(open) }),
    [kind, fillsScreen, isControlled],
  );
}
