import { Component, type ReactNode } from "react";
import type { Prompt } from "../core/calls.js";
import { useCell } from "./context.js";

interface Props {
  prompt: Extract<Prompt, { kind: "render" }>;
}

/** An action's own prompt. It draws the model's input, so a crash fails the call, not the page. */
export class ActionPrompt extends Component<Props, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.prompt.fail(error);
  }

  override render(): ReactNode {
    return this.state.crashed ? null : <Content prompt={this.props.prompt} />;
  }
}

function Content({ prompt }: Props): ReactNode {
  // It renders whenever the action's component does, and so shows that component's newest values.
  useCell(prompt.registration);
  return prompt.render() as ReactNode;
}
