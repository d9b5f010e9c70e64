import { useState } from "react";

/** The app's own state, which a test reads from `window.values`. */
export function useValues<Values extends object>(initial: Values) {
  const [values, setValues] = useState(initial);
  Object.assign(window, { values });
  const set =
    <Key extends keyof Values>(key: Key) =>
    (value: Values[Key]) =>
      setValues((old) => ({ ...old, [key]: value }));
  return [values, set] as const;
}

export const COUNTRIES = ["Sweden", "Norway", "Denmark"];
