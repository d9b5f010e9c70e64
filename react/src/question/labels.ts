import { useContext } from "react";
import { confirmLabels as english } from "../labels/confirm.js";
import type { ConfirmLabels } from "../labels/index.js";
import { useGivenLabels } from "../provider/labels.js";
import { PromptOptionsContext } from "../provider/prompt-options.js";

export function useConfirmLabel(): (key: keyof ConfirmLabels) => string {
  const { confirmLabels } = useContext(PromptOptionsContext);
  const { confirm } = useGivenLabels();
  return (key) => confirm?.[key] ?? confirmLabels?.[key] ?? english[key];
}
