import type { FlexibleSchema } from "ai";
import type { ReactNode } from "react";
import type { Offer, RenderAndWaitProps, Tool } from "../core/offer.js";
import { useOffer } from "./use-offer.js";

type Handler<Input, Result> = (input: Input) => Result | Promise<Result>;
type RenderAndWait<Input, Result> = (props: RenderAndWaitProps<Input, Result>) => ReactNode;

export type PilotActionOptions<Input, Result = unknown> = {
  name: string;
  /** Tells the model when to call it, and the user what they are confirming. */
  description: string;
  parameters: FlexibleSchema<Input>;
  /** Asks the user before each call. */
  mutating?: boolean;
  /**
   * Says what a call would do, and makes the action `mutating`. It may be async. The question shows
   * it, and if it differs on approval the user is asked again. `{before, after}` is drawn as a change.
   */
  preview?: (input: Input) => unknown;
  /** With `mutating`: the members of the input that the user may change before they approve it. */
  editable?: readonly string[];
} & (
  | { handler: Handler<Input, Result>; renderAndWait?: RenderAndWait<Input, unknown> }
  | { handler?: undefined; renderAndWait: RenderAndWait<Input, unknown> }
);

/** Gives the model a tool that runs in the browser. */
export function usePilotAction<Input, Result = unknown>(
  action: PilotActionOptions<Input, Result>,
): void {
  useOffer(actionOffer(action));
}

export function actionOffer<Input, Result>(action: PilotActionOptions<Input, Result>): Offer {
  const tool = action.preview ? { ...action, mutating: true } : action;
  return { kind: "action", name: action.name, tools: () => [tool as Tool] };
}
