import { useCallback } from "react";
import { ownMember } from "../core/json.js";
import { valueLabels } from "../labels/values.js";
import { useGivenLabels, useLabelsWith } from "../provider/labels.js";
import { toWords } from "./words.js";

export function useValueLabels(): typeof valueLabels & { locale?: string } {
  return useLabelsWith(valueLabels);
}

/** Gives the words for the name of a member of a tool's input. */
export function useToWords(): (name: string) => string {
  const { names } = useGivenLabels();
  return useCallback((name) => (ownMember(names, name) as string) ?? toWords(name), [names]);
}

/** What a call's card and its question are called. The app's own words come first. */
export function useTitle(name: string, title: string | undefined): string {
  return (ownMember(useGivenLabels().names, name) as string) ?? title ?? toWords(name);
}
