import { lazy, type ReactNode, Suspense, useContext, useEffect } from "react";
import type { Cell } from "../core/cell.js";
import type { ConfirmProps } from "../core/prompt.js";
import { Boundary } from "./boundary.js";
import { useCell, usePicked, usePilot } from "./context.js";
import { useGivenLabels } from "./labels.js";
import { belongsOnCard, PromptOptionsContext } from "./prompt-options.js";

const NOT_LOADED = "The assistant's question could not be loaded. Reload the page.";

const Question = lazy(async () => ({
  default: (await import("../question/question.js")).Question,
}));

/** Draws the open question, unless a chat view does. */
export function Prompts(): ReactNode {
  const { chat, surfaces } = usePilot();
  const options = useContext(PromptOptionsContext);
  const { renderConfirm } = options;
  const prompt = useCell(chat.prompt);
  const chatIsShowing = usePicked(surfaces, (all) => all.some(({ showing }) => showing));
  const { questionNotLoaded = NOT_LOADED } = useGivenLabels();
  useEffect(() => {
    chat.hasOwnConfirm = Boolean(renderConfirm);
  });

  if (!prompt || (chatIsShowing && belongsOnCard(prompt, options))) return null;
  if (prompt.kind === "confirm" && renderConfirm) {
    return <AppConfirm key={prompt.callId} props={prompt.props} render={renderConfirm} />;
  }
  return (
    <Boundary key={prompt.callId} fallback={<p role="alert">{questionNotLoaded}</p>}>
      <Suspense>
        <Question prompt={prompt} />
      </Suspense>
    </Boundary>
  );
}

interface AppConfirmProps {
  props: Cell<ConfirmProps>;
  render: (props: ConfirmProps) => ReactNode;
}

function AppConfirm(given: AppConfirmProps): ReactNode {
  const { appIsAsking } = usePilot();
  const clear = useCell(appIsAsking);
  useEffect(() => {
    appIsAsking.set(true);
    return () => appIsAsking.set(false);
  }, [appIsAsking]);
  // It mounts once a modal chat has stepped aside, or it could not take the focus.
  return clear ? <Rendered {...given} /> : null;
}

function Rendered({ props, render }: AppConfirmProps): ReactNode {
  return render(useCell(props));
}
