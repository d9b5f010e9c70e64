import type { ConfirmLabels } from "../labels/index.js";
import type { Cell } from "./cell.js";
import type { Registration } from "./registry.js";
import type { Caption } from "./shown.js";
import type { ReplacedCall } from "./snapshot.js";

/** Why a call cannot run by the time of its answer. Each is a label of the question, and of the card. */
export type Obstacle =
  "formNotShowing" | "formSubmitDisabled" | "formAlreadySubmitted" | "screenChanged";

/** What a confirmation is given. */
export interface ConfirmProps {
  name: string;
  /** What a server tool is called, if it has a title. */
  title?: string;
  description: string;
  input: unknown;
  /** What the call would do, as JSON. With exactly the keys `before` and `after`, it is a change. */
  preview?: unknown;
  /** The user has approved this call before, but what it would do changed, so nothing ran. */
  changed?: boolean;
  /** The calls of this tool that another version of the chat made, or may have. */
  replaced?: readonly ReplacedCall[];
  /** Why the call cannot run now. While there is one, `approve` only ends the call. */
  obstacle?: Obstacle;
  approve: () => void;
  cancel: () => void;
}

/** The members of a call's input that the user has changed. */
export type Edits = Record<string, unknown>;

/** Edits that the endpoint did not accept, and why. */
export interface RefusedEdits {
  edits: Edits;
  problem: string;
}

export interface GroupMember extends Pick<ConfirmProps, "input" | "preview" | "changed"> {
  callId: string;
  /** The input as the model wrote it. */
  given: unknown;
}

/** Several calls of one tool, which the user reads and answers together. */
export interface Group {
  /** The question's own call is the first. */
  members: readonly GroupMember[];
  /** Approves these members, and declines the others. */
  answer(approvedIds: readonly string[], feedback?: string): void;
}

interface Open {
  callId: string;
  name: string;
  title: string | undefined;
  caption?: Caption;
  group?: Group;
  /** Ends the call without running it, or declines its whole group. `feedback` is the user's own words. */
  refuse(outcome: "declined" | "cancelled", feedback?: string): void;
  onClose?(): void;
}

export interface ConfirmPrompt extends Open {
  kind: "confirm";
  props: Cell<ConfirmProps>;
  /** The input as the model wrote it. */
  given: unknown;
  /** The preview is of a state or a form, and says all that the input does. */
  replacesInput: boolean;
  /** The label whose English is its description. */
  label?: keyof ConfirmLabels;
  /** It is about what the call has come upon since it started, so the tool's own words do not fit. */
  isMidway?: boolean;
  /** The user is asked only because the call was left waiting. */
  wasLeft?: boolean;
  /** The members that the user may change, with the values that they start from. */
  editable: Edits;
  /** The edits that the preview was made with. */
  edits?: Edits;
  refused?: RefusedEdits;
  /** Rejects, and the question stays open, if the edited input is not valid. */
  approve(edits?: Edits): Promise<void>;
}

export interface RenderPrompt extends Open {
  kind: "render";
  registration: Registration;
  render(): unknown;
  fail(error: unknown): void;
}

/** A question that is open for the user. It belongs to one call, and takes one answer. */
export type Prompt = ConfirmPrompt | RenderPrompt;
