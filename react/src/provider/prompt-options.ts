import { createContext, type ReactNode } from "react";
import type { ConfirmProps, Prompt } from "../core/prompt.js";
import type { ConfirmLabels } from "../labels/index.js";

export interface PromptOptions {
  /** Where the built-in confirmation is: on its call's card, which is the default, or in a dialog. */
  confirm?: "inline" | "modal";
  /** Draws your own confirmation, for mutating actions and server approvals alike. */
  renderConfirm?: (props: ConfirmProps) => ReactNode;
  /** The words of the built-in confirmation. */
  confirmLabels?: Partial<ConfirmLabels>;
}

export const PromptOptionsContext = createContext<PromptOptions>({});

/** Whether a chat that is showing draws this question. */
export function belongsOnCard(prompt: Prompt, { confirm, renderConfirm }: PromptOptions): boolean {
  return prompt.kind === "render" || (!renderConfirm && confirm !== "modal");
}
