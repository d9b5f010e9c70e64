import type { FlexibleSchema } from "ai";
import type { ConfirmLabels } from "../labels/index.js";
import type { Obstacle } from "./prompt.js";
import type { Caption, Shown } from "./shown.js";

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
  /** The label that takes the place of `summary` in a tool of our own. */
  label?: keyof ConfirmLabels;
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
  /** What its card and its question are called, in place of its name and its input. */
  caption?(input: unknown): Caption;
  /** Whether this page can go on with a call that it found waiting. */
  canTakeOver?(input: unknown, wasAsked: boolean): boolean;
  /** Takes the place of `handler` in a tool that has more for its card than a result. `approved` is the preview that the user saw. */
  run?(input: unknown, approved: unknown, ask: Ask): Promise<Report>;
  /** The paths in an input of the secrets that their names do not give away. */
  secrets?(input: unknown): string[];
  /** Called when its question is put. The function that it returns says what is in the way by then. */
  watchObstacles?(input: unknown): () => Obstacle | undefined;
  /** For now `run` only says why it cannot, so the user is not asked. */
  isBlocked?: boolean;
}

/** Asks about what a call has come upon since it started. It resolves with false once `signal` aborts. */
export type Ask = (question: {
  label: keyof ConfirmLabels;
  preview(): unknown;
  signal: AbortSignal;
}) => Promise<boolean>;

/** What a call did. */
export interface Report {
  result?: object;
  shown?: Shown;
  undo?: Undo;
  /** Its request got no answer, so it may have taken effect, whatever `result` says. */
  isUnanswered?: boolean;
  /** The user said no to a question of the app's own. */
  isDeclined?: boolean;
}

export interface PageState {
  description: string;
  value: unknown;
}

export interface NamedState {
  name: string;
  state: PageState;
}

export interface LoadedOffer {
  kind: "form" | "routes" | "screen";
  name: string;
  /** Until this resolves, it has no tools, fields or state. Each step of a turn waits for it. */
  load(): Promise<void>;
  tools(): Tool[];
  fields(): string[] | undefined;
  /** What the model may see of it. */
  state(): NamedState | undefined;
}

/** What one hook offers to the model. Of two offers with one kind and name, the newer counts. */
export type Offer =
  | { kind: "action"; name: string; tools(): Tool[] }
  | { kind: "state"; name: string; tools(): Tool[]; state: PageState }
  | LoadedOffer
  | { kind: "instructions"; name: string; tools(): Tool[]; text: string };
