import type { FlexibleSchema } from "ai";

/** What an action's own prompt is given. */
export interface RenderAndWaitProps<Input, Result = unknown> {
  input: Input;
  /** Ends the call with this result. */
  respond: (result: Result) => void;
  /** Ends the call with `{ok: false, reason}`. It can be used as a click handler. */
  cancel: { (): void; (reason: string): void };
}

/** What a call would do, as JSON for the user to read. With `before`, it is drawn as what changes. */
export interface Preview {
  before?: unknown;
  after: unknown;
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
  /** Shown in place of the input. It is read while a question is open, and just before `handler`. */
  preview?(input: unknown): Preview;
  /** Called just before `handler`. `shown` resolves once the page shows what that did. */
  prepareUndo?(input: unknown, shown: Promise<void>): Undo;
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
