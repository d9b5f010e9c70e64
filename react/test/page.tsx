import { configure, render, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { type ReactNode, StrictMode } from "react";
import { expect } from "vitest";
import { z } from "zod";
import { textOf } from "../src/core/history.js";
import {
  Pilot,
  type PilotActionOptions,
  type PilotChat,
  type PilotProps,
  usePilotAction,
  usePilotChat,
} from "../src/index.js";

configure({ asyncUtilTimeout: 10_000 });
// act() would flush updates that a browser leaves pending, and so hide stale values.
configure({ eventWrapper: (fire) => fire() });

/** Mounts a page under StrictMode, unless another `Mode` is given. */
export function open(children: ReactNode, props: PilotProps = {}, Mode = StrictMode) {
  let chat!: PilotChat;
  function Reader() {
    chat = usePilotChat();
    return null;
  }
  const tree = (inside: ReactNode, changed: PilotProps = {}) => (
    <Mode>
      <Pilot {...props} {...changed}>
        <Reader />
        {inside}
      </Pilot>
    </Mode>
  );
  const view = render(tree(children));
  const leaveAct = () => Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: false });
  leaveAct();
  const reach = (status: PilotChat["status"]) => waitFor(() => expect(chat.status).toBe(status));
  return {
    chat: () => chat,
    show: (inside: ReactNode) => view.rerender(tree(inside)),
    setProps: (changed: PilotProps) => view.rerender(tree(children, changed)),
    unmount: view.unmount,
    reach,
    /** Resolves when the turn has ended. */
    send: (text = "Go") => chat.sendMessage(text),
  };
}

type Page = ReturnType<typeof open>;

export const texts = (page: Page) => page.chat().messages.map(textOf);

export const shows = (page: Page, ...expected: string[]) =>
  waitFor(() => expect(texts(page)).toEqual(expected));

export const user = userEvent.setup({ delay: null });

export async function click(name: string | RegExp): Promise<void> {
  await user.click(await screen.findByRole("button", { name }));
}

export function Action(props: Partial<PilotActionOptions<unknown>>) {
  const defaults = { name: "act", description: "Does it.", parameters: z.looseObject({}) };
  usePilotAction({ ...defaults, handler: () => "done", ...props });
  return null;
}
