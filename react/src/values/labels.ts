import { useCallback } from "react";
import { ownMember } from "../core/json.js";
import type { Caption } from "../core/shown.js";
import { valueLabels } from "../labels/values.js";
import { fill } from "../provider/fill.js";
import { useGivenLabels, useLabelsWith } from "../provider/labels.js";
import { toWords } from "./words.js";

interface Titled {
  name: string;
  title: string | undefined;
  caption?: Caption;
}

export function useValueLabels(): typeof valueLabels & { locale?: string } {
  return useLabelsWith(valueLabels);
}

/** Gives the words for the name of a member of a tool's input. */
export function useToWords(): (name: string) => string {
  const { names } = useGivenLabels();
  return useCallback((name) => (ownMember(names, name) as string) ?? toWords(name), [names]);
}

/** What a call's card and its question are called. The app's own words come before a tool's. */
export function useTitle({ name, title, caption }: Titled, isDone = false): string {
  const labels = useLabelsWith(valueLabels);
  const label = caption && labels[`caption${caption.verb}${isDone ? "Done" : ""}`];
  if (label) return fill(label, { name: caption.name }).trim();
  return (ownMember(labels.names, name) as string) ?? title ?? toWords(name);
}
