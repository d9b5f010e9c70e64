import {
  type ReactNode,
  type SyntheticEvent,
  useContext,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { createPortal } from "react-dom";
import type { Prompt } from "../core/prompt.js";
import { belongsOnCard, PromptOptionsContext } from "../provider/prompt-options.js";
import { Styles } from "../provider/styles.js";
import { useTitle } from "../values/labels.js";
import { ActionPrompt } from "./action-prompt.js";
import { Confirmation } from "./confirmation.js";
import { InputDelay, isDelayed } from "./input-delay.js";
import { useConfirmLabel } from "./labels.js";
import { listen } from "./listen.js";
import { type Place, usePlacement } from "./placement.js";
import { Position } from "./position.js";
import css from "./question.css?inline";
import { useFocusReturn } from "./use-focus-return.js";
import { useRepeatGuard } from "./use-repeat-guard.js";
import { useTabInMenu } from "./use-tab-in-menu.js";

interface Props {
  prompt: Prompt;
  /** Given by a chat that draws the question on its card: it moves the focus into that chat. */
  focusChat?: () => void;
}

/** The open question: on its card, floating over the page, or in a dialog of its own. */
export function Question({ prompt, focusChat }: Props): ReactNode {
  const { confirm } = useContext(PromptOptionsContext);
  const anchor = useRef<HTMLDivElement>(null);
  const [box] = useState(() =>
    Object.assign(document.createElement("div"), { className: "pilot-contents" }),
  );
  useFocusReturn(box, focusChat);
  const place = usePlacement(box, anchor, {
    hasCard: focusChat !== undefined,
    followsNewModals: prompt.kind === "confirm",
  });
  const Frame = belongsOnCard(prompt, { confirm }) ? Section : Dialog;
  const title = useTitle(prompt);
  const [isFolded, setFolded] = useState(false);
  // Unfolding puts the buttons where the finger has just been, so it counts as an arrival.
  const arrival = useMemo(() => ({ place, isFolded }), [place, isFolded]);
  useRepeatGuard(box, isFolded);
  useTabInMenu(box, place?.parent);
  // An action's own prompt may rely on the app's listeners.
  const handlers = prompt.kind === "confirm" && { onClick: keepFromApp, onKeyDown: keepFromApp };

  return (
    <div ref={anchor} className={focusChat ? undefined : "pilot-contents"}>
      <Styles css={css} />
      {place &&
        createPortal(
          <Frame title={title} place={place} prompt={prompt} isFolded={isFolded} onFold={setFolded}>
            {/* biome-ignore lint/a11y/useSemanticElements: a fieldset would join the app's form */}
            <div className="pilot-question" role="group" aria-label={title} {...handlers}>
              {place.floats && (
                // Nothing else tells a screen reader of a question outside the conversation.
                <div role="alert" className="pilot-question-title">
                  <h2>{title}</h2>
                </div>
              )}
              {prompt.kind === "confirm" ? (
                <Confirmation prompt={prompt} place={arrival} />
              ) : (
                <>
                  <InputDelay place={arrival}>
                    <ActionPrompt prompt={prompt} />
                  </InputDelay>
                  <Position callId={prompt.callId} />
                </>
              )}
            </div>
          </Frame>,
          box,
        )}
    </div>
  );
}

/** The question may be inside the app's dialog or form, whose handlers would act on its answer. */
function keepFromApp(event: SyntheticEvent & { key?: string }): void {
  if (event.type === "click" || event.key === "Enter" || event.key === " ") event.stopPropagation();
}

interface FrameProps {
  title: string;
  place: Place;
  prompt: Prompt;
  /** Whether only the title shows while it floats, so that the user can see the page. */
  isFolded: boolean;
  onFold: (isFolded: boolean) => void;
  children: ReactNode;
}

function Section({ title, place, isFolded, onFold, children }: FrameProps): ReactNode {
  const label = useConfirmLabel();
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const element = section.current;
    if (!place.isOverModal || !element?.showPopover || !element.isConnected) return;
    // The top layer frees it from the dialog's box, and it still counts as inside the dialog.
    element.popover = "manual";
    element.showPopover();
    return () => element.removeAttribute("popover");
  }, [place]);
  const floating = place.floats && {
    className: "pilot pilot-floating",
    "aria-label": title,
    "data-folded": isFolded,
  };
  return (
    <section ref={section} {...floating}>
      {floating && (
        <button
          type="button"
          className="pilot-fold"
          aria-label={label(isFolded ? "unfold" : "fold")}
          aria-expanded={!isFolded}
          onClick={() => onFold(!isFolded)}
        />
      )}
      {children}
    </section>
  );
}

function Dialog({ title, place, prompt, children }: FrameProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [closings, setClosings] = useState(0);

  function dismiss(): void {
    if (dialog.current && !isDelayed(dialog.current)) prompt.refuse("declined");
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: it opens again after a move or a closing
  useLayoutEffect(() => {
    const element = dialog.current;
    if (!element?.isConnected) return;
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== "Escape" || event.isComposing) return;
      // The key must not close the app's dialog, or a modal chat, as well.
      event.preventDefault();
      event.stopPropagation();
      dismiss();
    }
    element.showModal();
    const stop = listen(window, ["keydown"], onKeyDown);
    return () => {
      stop();
      element.close();
    };
  }, [place, closings]);

  return (
    <dialog
      ref={dialog}
      className="pilot pilot-confirm"
      role="alertdialog"
      aria-label={title}
      // The back gesture. A move closes it too, but has reopened it by now.
      onClose={(event) => {
        if (event.currentTarget.open) return;
        dismiss();
        setClosings(closings + 1);
      }}
    >
      {children}
    </dialog>
  );
}
