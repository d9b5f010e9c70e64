import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Cell } from "../core/cell.js";
import { Chat, type ChatOptions } from "../core/chat.js";
import { loadTurnCode } from "../core/load.js";
import { onDemand } from "../core/on-demand.js";
import type { Renderer } from "../hooks/use-pilot-renderer.js";
import type { PilotLabels } from "../labels/index.js";
import { PilotContext, type PilotScope, type Surface } from "./context.js";
import { Labels } from "./labels.js";
import { type PromptOptions, PromptOptionsContext } from "./prompt-options.js";
import { Prompts } from "./prompts.js";
import { RenderBarrier, RenderProbe } from "./render-barrier.js";

export interface PilotProps extends ChatOptions, PromptOptions {
  /** For the `<style>` elements, under a Content Security Policy. It is read once. */
  nonce?: string;
  /** The words of every chat below it, and of a question that floats. */
  labels?: PilotLabels;
  children?: ReactNode;
}

// React 18 warns of a layout effect on a server.
const useBeforePaint = typeof document === "undefined" ? useEffect : useLayoutEffect;

/** Holds the chat that is showing, and everything that the hooks below it register. */
export function Pilot(props: PilotProps): ReactNode {
  const { children, nonce, labels, confirm, renderConfirm, confirmLabels, ...options } = props;
  const [barrier] = useState(() => new RenderBarrier());
  const [scope] = useState<PilotScope>(() => ({
    chat: new Chat(options, barrier.wait),
    nonce,
    surfaces: new Cell<Surface[]>([]),
    renderers: new Cell<Renderer[]>([]),
    suggestions: new Cell<string[][]>([]),
    appIsAsking: new Cell(false),
  }));
  const mounted = useRef(false);

  useEffect(() => {
    const onChange = (): void => (document.hidden ? scope.chat.flush() : scope.chat.refresh());
    document.addEventListener("visibilitychange", onChange);
    return () => document.removeEventListener("visibilitychange", onChange);
  }, [scope]);

  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
      // StrictMode mounts again at once, and a message sent on mount has to survive that.
      queueMicrotask(() => mounted.current || scope.chat.unmount());
    };
  }, [scope]);

  useEffect(() => {
    if (!options.screen) return;
    const { registry } = scope.chat;
    const registration = registry.add(
      onDemand("screen", "screen", scope.chat, () => import("../screen/index.js")),
    );
    return () => registry.remove(registration);
  }, [scope, options.screen]);

  useEffect(() => {
    const unmounted = new AbortController();
    loadTurnCode().then(
      ({ UnsentKeeper }) => new UnsentKeeper(scope.chat).watch(unmounted.signal),
      // The first message reports it.
      () => {},
    );
    return () => unmounted.abort();
  }, [scope]);

  return (
    <PilotContext.Provider value={scope}>
      <Configure chat={scope.chat} options={options} />
      <RenderProbe barrier={barrier} />
      <PromptOptionsContext.Provider value={{ confirm, renderConfirm, confirmLabels }}>
        <Labels labels={labels}>
          {children}
          <Prompts />
        </Labels>
      </PromptOptionsContext.Provider>
    </PilotContext.Provider>
  );
}

/** Its effect runs before any of the app's, and before the last user's chat can be painted again. */
function Configure({ chat, options }: { chat: Chat; options: ChatOptions }): null {
  useBeforePaint(() => chat.configure(options));
  return null;
}
