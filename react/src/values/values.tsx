import { Fragment, type ReactNode } from "react";
import { isRecord } from "../core/json.js";
import { differences } from "./differences.js";
import { toWords } from "./words.js";

/** A JSON value as words and values. Nothing is cut, since the user may be approving it. */
export function Values({ value }: { value: unknown }): ReactNode {
  if (!isRecord(value)) return <Value value={value} />;
  const entries = Object.entries(value);
  if (entries.length === 0) return null;
  return (
    <dl className="pilot-values">
      {entries.map(([key, child]) => (
        <Fragment key={key}>
          <dt>{toWords(key)}</dt>
          <dd>
            <Value value={child} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Value({ value }: { value: unknown }): ReactNode {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (value === null || value === undefined || value === "") return "—";
  if (typeof value !== "object") return <bdi>{String(value)}</bdi>;
  if (Object.keys(value).length === 0) return "—";
  if (!Array.isArray(value)) return <Values value={value} />;
  const inline = value.every((item) => typeof item !== "object" && !String(item).includes(","));
  return value.map((item, at) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: JSON rows have no identity but their place
    <div key={at} className={inline ? "pilot-item" : "pilot-row"}>
      <Value value={item} />
    </div>
  ));
}

/** What a new value changes: the old struck out, the new beside it. */
export function Changes({ before, after }: { before: unknown; after: unknown }): ReactNode {
  const found = differences(before, after);
  if (found.length === 0) return <Values value={after} />;
  return (
    <ul className="pilot-changes">
      {found.map((change, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: several rows may share a path
        <li key={at}>
          {change.path.length > 0 && <span>{change.path.map(toWords).join(" › ")}</span>}
          {change.before !== undefined && (
            <del>
              <Value value={change.before} />
            </del>
          )}
          {change.after !== undefined && (
            <ins>
              <Value value={change.after} />
            </ins>
          )}
        </li>
      ))}
    </ul>
  );
}
