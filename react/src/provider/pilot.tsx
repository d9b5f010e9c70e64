import { type ReactNode, useEffect, useRef, useState } from "react";
import { Cell } from "../core/cell.js";
import { Chat, type ChatOptions } from "../core/chat.js";
import { PilotContext, type PilotScope } from "./context.js";
import { type PromptOptions, Prompts } from "./prompts.js";
import { RenderBarrier, RenderProbe } from "./render-barrier.js";

export interface PilotProps extends ChatOptions, PromptOptions {
  /** For the `<style>` elements, under a Content Security Policy. It is read once. */
  nonce?: string;
  children?: ReactNode;
}

/** Holds one chat, and everything that the hooks below it register. */
export function Pilot(props: PilotProps): ReactNode {
  const { children, nonce, renderConfirm, confirmLabels, ...options } = props;
  const [barrier] = useState(() => new RenderBarrier());
  const [scope] = useState<PilotScope>(() => ({
    chat: new Chat(options, barrier.wait),
    nonce,
    views: new Cell<string[]>([]),
    appIsAsking: new Cell(false),
  }));
  const mounted = useRef(false);

  useEffect(() => {
    scope.chat.options = options;
  });

  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
      // StrictMode mounts again at once, and a message sent on mount has to survive that.
      queueMicrotask(() => mounted.current || scope.chat.stop());
    };
  }, [scope]);

  return (
    <PilotContext.Provider value={scope}>
      <RenderProbe barrier={barrier} />
      {children}
      <Prompts renderConfirm={renderConfirm} confirmLabels={confirmLabels} />
    </PilotContext.Provider>
  );
}
