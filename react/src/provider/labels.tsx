import { createContext, type ReactNode, useContext, useMemo } from "react";
import type { PilotLabels } from "../labels/index.js";

/** Only the app's. Each part of the interface brings its own defaults, and so loads them with it. */
const GivenLabels = createContext<PilotLabels>({});

interface Props {
  labels: PilotLabels | undefined;
  children: ReactNode;
}

/** Adds to the labels that were given further up. */
export function Labels({ labels = {}, children }: Props): ReactNode {
  const outer = useGivenLabels();
  // Labels are usually written inline, and a new object must not render every message again.
  const json = JSON.stringify(labels);
  const all = useMemo(() => ({ ...outer, ...JSON.parse(json) }), [outer, json]);
  return <GivenLabels.Provider value={all}>{children}</GivenLabels.Provider>;
}

export function useGivenLabels(): PilotLabels {
  return useContext(GivenLabels);
}

export function useLabelsWith<Defaults extends object>(defaults: Defaults): Defaults & PilotLabels {
  const given = useGivenLabels();
  return useMemo(() => ({ ...defaults, ...given }), [defaults, given]);
}
