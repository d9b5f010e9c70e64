// The English of each part of the interface is a file of its own, so that it loads with that part.
import type { ErrorCode } from "../core/request-error.js";
import type { chatLabels } from "./chat.js";
import type { confirmLabels } from "./confirm.js";
import type { valueLabels } from "./values.js";

export type ConfirmLabels = typeof confirmLabels;

type Notice = "out_of_steps" | "out_of_retries" | "out_of_time" | "no_answer";

/** Those whose English is not here, but with the endpoint, the app's tools or another part. */
interface OtherLabels {
  /** The language of dates, such as "de-AT". The default is the browser's. */
  locale: string;
  errors: Partial<Record<ErrorCode | "other", string>>;
  notices: Partial<Record<Notice, string>>;
  /** The words for a tool's name, or for the name of a member of its input. */
  names: Record<string, string>;
  /** What a question says about a tool, by the tool's name. */
  descriptions: Record<string, string>;
  confirm: Partial<ConfirmLabels>;
  questionNotLoaded: string;
}

/** Any of the chat's labels. `Required<PilotLabels>` is a whole translation. */
export type PilotLabels = Partial<typeof chatLabels & typeof valueLabels & OtherLabels>;
