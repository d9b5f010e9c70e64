import { type ReactNode, useEffect } from "react";
import type { ConfirmProps } from "../core/calls.js";
import { ActionPrompt } from "./action-prompt.js";
import { ConfirmDialog, type ConfirmLabels } from "./confirm-dialog.js";
import { useCell, usePilot } from "./context.js";
import css from "./prompts.css?inline";
import { Styles } from "./styles.js";

export interface PromptOptions {
  /** Draws your own confirmation, for mutating actions and server approvals alike. */
  renderConfirm?: (props: ConfirmProps) => ReactNode;
  /** The words of the built-in confirmation. */
  confirmLabels?: Partial<ConfirmLabels>;
}

/** Draws the open question, unless a chat view draws it in place. */
export function Prompts({ renderConfirm, confirmLabels }: PromptOptions): ReactNode {
  const { chat, views } = usePilot();
  const prompt = useCell(chat.calls.prompt);
  const chatIsShowing = useCell(views).length > 0;

  if (!prompt || (prompt.kind === "render" && chatIsShowing)) return null;
  if (prompt.kind === "confirm" && renderConfirm) {
    return <AppConfirm key={prompt.callId} render={() => renderConfirm(prompt.props)} />;
  }
  return (
    <>
      <Styles css={css} />
      {prompt.kind === "confirm" ? (
        <ConfirmDialog key={prompt.callId} prompt={prompt} labels={confirmLabels} />
      ) : (
        <div className="pilot pilot-floating" aria-live="polite">
          <ActionPrompt key={prompt.callId} prompt={prompt} />
        </div>
      )}
    </>
  );
}

function AppConfirm({ render }: { render: () => ReactNode }): ReactNode {
  const { appIsAsking } = usePilot();
  const clear = useCell(appIsAsking);
  useEffect(() => {
    appIsAsking.set(true);
    return () => appIsAsking.set(false);
  }, [appIsAsking]);
  // It mounts once a modal chat has stepped aside, or it could not take the focus.
  return clear ? <Rendered render={render} /> : null;
}

function Rendered({ render }: { render: () => ReactNode }): ReactNode {
  return render();
}
