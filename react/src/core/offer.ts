import type { FlexibleSchema } from "ai";
import type { Obstacle } from "./prompt.js";
import type { Shown } from "./shown.js";

/** What an action's own prompt is given. */
export interface RenderAndWaitProps<Input, Result = unknown> {
  input: Input;
  /** Ends the call with this result. */
  respond: (result: Result) => void;
  /** Ends the call with `{ok: false, reason}`. It can be used as a click handler. */
  cancel: { (): void; (reason: string): void };
}

/** Takes a call's effect back, and tells whether it could. It leaves alone what has changed since. */
export type Undo = () => boolean | Promise<boolean>;

/** A browser tool. Its input has passed `parameters` by the time that it is used. */
export interface Tool {
  name: string;
  description: string;
  /** What the user reads in place of `description`, when that is written for the model. */
  summary?: string;
  parameters: FlexibleSchema<unknown>;
  mutating?: boolean;
  /** The members of the input that the user may change before they approve it. */
  editable?: readonly string[];
  handler?(input: unknown): unknown;
  renderAndWait?(props: RenderAndWaitProps<unknown>): unknown;
  /** Whether the user is asked about this input, though the tool is not `mutating`. */
  asks?(input: unknown): boolean;
  /** The app's word on what a call would do. It is made for the question, and again on approval. */
  preview?(input: unknown): unknown;
  /** A state's or a form's preview, which replaces the input. It is cheap, so a question follows it. */
  livePreview?(input: unknown): unknown;
  /** Whether it may open a dialog, and so waits while the user is typing. */
  takesFocus?: boolean;
  /** Takes the place of `handler` in a tool that has more for its card than a result. */
  run?(input: unknown): Promise<Report>;
  /** The paths in an input of the secrets that their names do not give away. */
  secrets?(input: unknown): string[];
  /** Called when its question is put. The function that it returns says what is in the way by then. */
  watchObstacles?(): () => Obstacle | undefined;
  /** For now `run` only says why it cannot, so the user is not asked. */
  isBlocked?: boolean;
}

/** What a call did. */
export interface Report {
  result?: object;
  shown?: Shown;
  undo?: Undo;
  /** Its request got no answer, so it may have taken effect, whatever `result` says. */
  isUnanswered?: boolean;
}

export interface PageState {
  description: string;
  value: unknown;
}

export interface NamedState {
  name: string;
  state: PageState;
}

/** What one hook offers to the model. Of two offers with one kind and name, the newer counts. */
export type Offer =
  | { kind: "action"; name: string; tools(): Tool[] }
  | { kind: "state"; name: string; tools(): Tool[]; state: PageState }
  | {
      kind: "form";
      name: string;
      /** Until this resolves, the form has no tools, fields or state. */
      load(): Promise<void>;
      tools(): Tool[];
      fields(): string[] | undefined;
      /** Its values, if the model may see them. */
      state(): NamedState | undefined;
    }
  | { kind: "instructions"; name: string; tools(): Tool[]; text: string };
