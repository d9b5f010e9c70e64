import type { ReactNode } from "react";
import type { RenderPrompt } from "../core/prompt.js";
import { Boundary } from "../provider/boundary.js";
import { useCell } from "../provider/context.js";

interface Props {
  prompt: RenderPrompt;
}

/** An action's own prompt. If it crashes, its call fails. */
export function ActionPrompt({ prompt }: Props): ReactNode {
  return (
    <Boundary onError={prompt.fail}>
      <Content prompt={prompt} />
    </Boundary>
  );
}

function Content({ prompt }: Props): ReactNode {
  // It renders whenever the action's component does, and so shows that component's newest values.
  useCell(prompt.registration);
  return prompt.render() as ReactNode;
}
