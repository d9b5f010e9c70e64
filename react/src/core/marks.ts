import type { DynamicToolUIPart, ProviderMetadata, ToolUIPart } from "ai";
import type { Outcome } from "./outcomes.js";
import type { Edits } from "./prompt.js";
import type { Shown } from "./shown.js";

type Call = DynamicToolUIPart | ToolUIPart;

/** The request that a server tool makes of the app's API. */
export interface ApiRequest {
  method: string;
  path: string;
}

/** What is said of a call beside its input. The AI SDK keeps it on the part, as provider metadata. */
interface CallMarks {
  description?: string;
  editable?: string[];
  request?: ApiRequest;
  /** A server tool's preview. */
  preview?: unknown;
  /** The question is asked again, since what the user approved is no longer what would happen. */
  changed?: true;
  /** A browser call's question is open, so its handler has not started. */
  asked?: true;
  /** What the card of a browser call showed when its handler started, in case no result comes. */
  shown?: Shown;
}

/** What is said of a call beside its result. */
export interface ResultMarks {
  outcome?: Outcome;
  /** How the user answered a browser call's question. */
  answer?: "approved" | "responded";
  edits?: Edits;
  /** The request that was made with those edits. */
  request?: ApiRequest;
  /** Why the call failed, in words for the user. */
  reason?: string;
  /** What a browser tool threw, for the server's trace. */
  thrown?: { name: string; stack?: string };
  shown?: Shown;
  undone?: true;
}

export function callMarks(call: Call): CallMarks {
  return call.callProviderMetadata?.pilot ?? {};
}

export function resultMarks(call: Call): ResultMarks {
  return (
    (call as { resultProviderMetadata?: ProviderMetadata }).resultProviderMetadata?.pilot ?? {}
  );
}

/** The user's changes to the input of a browser call or of a server call. */
export function editsOf(call: Call): Edits | undefined {
  // A result says what ran, which a repeated approval cannot change.
  const approval = call.state === "output-available" ? undefined : call.approval;
  return resultMarks(call).edits ?? (approval as { input?: Edits } | undefined)?.input;
}

/** The input that runs, which has the user's changes. */
export function inputOf(call: Call): unknown {
  const edits = editsOf(call);
  return edits ? { ...(call.input as object), ...edits } : call.input;
}

export function markCall(call: Call, marks: CallMarks): Call {
  const metadata = call.callProviderMetadata;
  const pilot = { ...metadata?.pilot, ...marks } as ProviderMetadata[string];
  return { ...call, callProviderMetadata: { ...metadata, pilot } };
}

export function unmarkAsked(call: Call): Call {
  const { pilot: { asked, ...pilot } = {}, ...others } = call.callProviderMetadata ?? {};
  if (!asked) return call;
  const rest = Object.keys(pilot).length > 0 ? { ...others, pilot } : others;
  return { ...call, callProviderMetadata: Object.keys(rest).length > 0 ? rest : undefined };
}
