import {
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { activeElement, hasFocus } from "../core/dom.js";
import { useCell, usePilot } from "../provider/context.js";
import { isNativeModal } from "../provider/modals.js";
import { Styles } from "../provider/styles.js";
import { removeEntry } from "./back-entry.js";
import { ChatBody } from "./chat-body.js";
import type { PilotChatViewProps } from "./chat-view.js";
import { isComposing } from "./composer.js";
import { Icon } from "./icon.js";
import { useLabels } from "./labels.js";
import css from "./panels.css?inline";
import { isPhone, watchPhone } from "./phone.js";
import { useAppModal } from "./use-app-modal.js";
import { useBackEntry } from "./use-back-entry.js";
import { useRoom } from "./use-room.js";

export interface PilotPanelProps extends PilotChatViewProps {
  /** Whether it starts open. Not on a phone, where it would hide the page. */
  defaultOpen?: boolean;
  /** Whether it is open, if you keep that state yourself. */
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

/** A chat along the side of the page, which makes room for it. */
export function PilotSidebar(props: PilotPanelProps): ReactNode {
  return <Panel {...props} shape="sidebar" />;
}

/** A chat that floats over a corner of the page. */
export function PilotPopup(props: PilotPanelProps): ReactNode {
  return <Panel {...props} shape="popup" />;
}

/** A chat in the middle of the screen, with the page inert behind it. */
export function PilotModal(props: PilotPanelProps): ReactNode {
  return <Panel {...props} shape="modal" />;
}

function Panel(props: PilotPanelProps & { shape: "sidebar" | "popup" | "modal" }): ReactNode {
  const { shape, defaultOpen, open: controlled, onOpenChange, className = "", ...view } = props;
  const labels = useLabels();
  const phone = useSyncExternalStore(watchPhone, isPhone, () => false);
  const appIsAsking = useCell(usePilot().appIsAsking);
  const [chosen, setChosen] = useState<boolean>();
  const root = useRef<HTMLDivElement>(null);
  const dialog = useRef<HTMLDialogElement>(null);
  const launcher = useRef<HTMLButtonElement>(null);
  const everClosed = useRef(false);

  const open = controlled ?? chosen ?? (Boolean(defaultOpen) && !phone);
  const isControlled = controlled !== undefined;
  const modal = shape === "modal" || phone;
  const appModal = useAppModal(root);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the one that was open when the chat opened
  const below = useMemo(() => appModal, [open]);
  // A modal chat would hide a newer dialog of the app's, unless the browser itself stacks the two.
  const newer =
    modal && open && appModal !== below && appModal && !isNativeModal(appModal)
      ? appModal
      : undefined;
  const showing = open && !(modal && appIsAsking) && !newer;
  const isBlocked = appModal !== undefined && !modal;

  // The window's width decides only how it starts.
  useEffect(() => {
    if (defaultOpen) setChosen((before) => before ?? !isPhone());
  }, [defaultOpen]);

  useRoom(dialog, shape === "sidebar" && showing && !phone);
  useBackEntry({ kind: shape, fillsScreen: phone && open, isControlled, setOpen, onBack }, showing);

  function setOpen(next: boolean): void {
    setChosen(next);
    onOpenChange?.(next);
  }

  /** Back closes what the user sees, which may be a dialog that the chat has given way to. */
  function onBack(): void {
    if (showing) setOpen(false);
    else pressEscape(newer ?? activeElement());
  }

  function close(): void {
    removeEntry();
    setOpen(false);
  }

  /** A dialog of the app's below the chat would take these for a press outside it, or block them. */
  function keepFromDialog(event: SyntheticEvent): void {
    if (modal && appModal) event.nativeEvent.stopImmediatePropagation();
  }

  useEffect(() => {
    const element = dialog.current;
    if (!element || !showing) {
      everClosed.current = true;
      return;
    }
    const opener = activeElement();
    if (modal) element.showModal();
    else element.open = true;
    // A panel that the page loads with leaves the focus where it is.
    if (modal || everClosed.current)
      element.querySelector<HTMLElement>(".pilot-composer textarea")?.focus();
    return () => {
      const hadFocus = hasFocus(element);
      if (modal) element.close();
      else element.open = false;
      if (hadFocus) (opener === document.body ? launcher.current : opener)?.focus();
    };
  }, [showing, modal]);

  // It could not take the focus while the chat was in its way.
  useEffect(() => {
    if (newer instanceof HTMLElement && !hasFocus(newer)) newer.focus();
  }, [newer]);

  return (
    <div ref={root} className={`pilot pilot-panel ${className}`}>
      <Styles css={css} />
      {(shape !== "modal" || !isControlled) && (
        <button
          ref={launcher}
          type="button"
          className="pilot-launcher"
          hidden={open}
          data-blocked={appModal !== undefined}
          aria-label={view.labels?.openButton ?? labels.openButton}
          aria-haspopup="dialog"
          // Hiding it drops the focus, so the panel could not tell where to return to.
          onClick={(event) => {
            event.currentTarget.blur();
            setOpen(true);
          }}
        >
          <Icon name="chat" />
        </button>
      )}
      <dialog
        ref={dialog}
        className={`pilot-dialog pilot-${shape}`}
        data-blocked={isBlocked}
        aria-label={view.labels?.title ?? labels.title}
        onPointerDown={keepFromDialog}
        onWheel={keepFromDialog}
        onTouchMove={keepFromDialog}
        onKeyDown={(event) => {
          if (event.key !== "Escape" || event.defaultPrevented || isComposing(event)) return;
          event.preventDefault();
          // A key that is still down was meant for the confirmation that it has just closed.
          if (!event.repeat) close();
        }}
        onCancel={(event) => {
          // A dismissed file picker sends "cancel" too.
          if (event.target !== event.currentTarget) return;
          event.preventDefault();
          close();
        }}
        onMouseDown={(event) => {
          const onBackdrop = shape === "modal" && event.target === event.currentTarget;
          // The second half of a double click on what opened it lands here.
          if (onBackdrop && event.detail <= 1) close();
        }}
      >
        <div className="pilot-view">
          <ChatBody
            {...view}
            showing={showing}
            isBlocked={isBlocked}
            onOpen={() => open || setOpen(true)}
            onClose={close}
          />
        </div>
      </dialog>
    </div>
  );
}

/** It is the one way to ask any library's dialog to close. */
function pressEscape(target: Element | null): void {
  const init = { key: "Escape", code: "Escape", keyCode: 27, bubbles: true, cancelable: true };
  target?.dispatchEvent(new KeyboardEvent("keydown", { ...init, composed: true }));
}
