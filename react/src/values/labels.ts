import { useCallback } from "react";
import { ownMember } from "../core/json.js";
import { valueLabels } from "../labels/values.js";
import { useGivenLabels, useLabelsWith } from "../provider/labels.js";
import { toWords } from "./words.js";

export function useValueLabels(): typeof valueLabels & { locale?: string } {
  return useLabelsWith(valueLabels);
}

/** Gives the words for the name of a tool, or of a member of its input. */
export function useToWords(): (name: string) => string {
  const { names } = useGivenLabels();
  return useCallback((name) => (ownMember(names, name) as string) ?? toWords(name), [names]);
}
