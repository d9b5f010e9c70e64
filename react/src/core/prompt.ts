import type { Preview } from "./offer.js";
import type { Registration } from "./registry.js";

/** What a confirmation is given. */
export interface ConfirmProps {
  name: string;
  description: string;
  input: unknown;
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

interface Open {
  callId: string;
  name: string;
  /** Ends the call without running it. `feedback` is the user's own words. */
  refuse(outcome: "declined" | "cancelled", feedback?: string): void;
}

export interface ConfirmPrompt extends Open {
  kind: "confirm";
  props: ConfirmProps;
  /** What the call would do if it ran now. */
  preview(): Preview;
  /** The members that the user may change, with the values that they start from. */
  editable: Edits;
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
