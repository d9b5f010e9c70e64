import { useEffect, useRef } from "react";
import { addEntry, type Panel, restore, watch } from "./back-entry.js";

/** Lets Back close a panel that fills the screen, and opens it again after a reload. */
export function useBackEntry(panel: Panel, isShowing: boolean): void {
  const { kind, fillsScreen, isControlled } = panel;
  const newest = useRef(panel);
  useEffect(() => {
    newest.current = panel;
  });

  useEffect(() => restore(kind, () => newest.current.setOpen(true)), [kind]);

  useEffect(
    () =>
      watch({
        kind,
        fillsScreen,
        isControlled,
        setOpen: (open) => newest.current.setOpen(open),
        onBack: () => newest.current.onBack(),
      }),
    [kind, fillsScreen, isControlled],
  );

  // Back may have spent the entry on a dialog that the panel gave way to.
  useEffect(() => {
    if (isShowing) addEntry();
  }, [isShowing]);
}
