import type { ReactNode } from "react";
import { isSameJson } from "../core/json-text.js";
import { OUTCOMES } from "../core/outcomes.js";
import type { ConfirmProps } from "../core/prompt.js";
import type { ReplacedCall } from "../core/snapshot.js";
import { masked, secretsOfTool } from "../values/secrets.js";
import { Values } from "../values/values.js";
import { useConfirmLabel } from "./labels.js";
import { ScrollBox } from "./scroll-box.js";

const MOST_REPLACED = 3;

interface Props extends Pick<ConfirmProps, "changed" | "replaced"> {
  /** The model's input, as the replaced calls have theirs. */
  input: unknown;
}

/** What the user should know before they confirm, beyond what the call would do. */
export function Warnings({ changed, replaced = [], input }: Props): ReactNode {
  const label = useConfirmLabel();
  const mayHave = ({ outcome }: ReplacedCall) => OUTCOMES[outcome]?.[0] !== "done";
  const same = replaced.filter((call) => isSameJson(call.input, input));
  return (
    <>
      {changed && (
        <div role="alert" className="pilot-warning">
          {label("changed")}
        </div>
      )}
      {same.length > 0 ? (
        <div className="pilot-warning">
          {label(same.every(mayHave) ? "maybeDone" : "alreadyDone")}
        </div>
      ) : (
        replaced.slice(0, MOST_REPLACED).map((call, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a replaced call has no id
          <ScrollBox key={at} className="pilot-warning">
            {label(mayHave(call) ? "maybeDoneWith" : "alreadyDoneWith")}
            <Values value={masked(call.input, secretsOfTool(call.name, call.input))} />
          </ScrollBox>
        ))
      )}
    </>
  );
}
