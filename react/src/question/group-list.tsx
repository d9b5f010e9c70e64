import { type ReactNode, useId } from "react";
import { toJson } from "../core/json.js";
import { isSameJson } from "../core/json-text.js";
import type { GroupMember } from "../core/prompt.js";
import type { ReplacedCall } from "../core/snapshot.js";
import { CallValues } from "../values/preview.js";
import { masked, secretsIn, secretsOfTool, withoutQuoted } from "../values/secrets.js";
import { Warnings } from "./warnings.js";

interface Props {
  name: string;
  members: readonly GroupMember[];
  replaced: readonly ReplacedCall[];
  leftOut: readonly string[];
  onLeftOut(callIds: string[]): void;
}

/** The calls that one question asks about, each with a box that leaves it out. */
export function GroupList({ name, members, replaced, leftOut, onLeftOut }: Props): ReactNode {
  const id = useId();
  return (
    <ul className="pilot-group">
      {members.map(({ callId, given, changed, ...member }, at) => {
        const input = toJson(member.input);
        const paths = secretsOfTool(name, input);
        const others = leftOut.filter((other) => other !== callId);
        return (
          <li key={callId}>
            <label>
              <input
                type="checkbox"
                // It may be inside the app's form, and is no field of that.
                form=""
                className="pilot-field"
                aria-labelledby={`${id}-${at}`}
                checked={!leftOut.includes(callId)}
                onChange={({ target }) => onLeftOut(target.checked ? others : [...others, callId])}
              />
            </label>
            <div id={`${id}-${at}`}>
              <Warnings
                changed={changed}
                replaced={replaced.filter((call) => isSameJson(call.input, given))}
                input={given}
              />
              <CallValues
                input={masked(input, paths)}
                preview={withoutQuoted(member.preview, secretsIn(input, paths))}
                isBrief
              />
            </div>
          </li>
        );
      })}
    </ul>
  );
}
