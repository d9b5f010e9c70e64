import { Fragment, type ReactNode, useMemo } from "react";
import { isRecord } from "../core/json.js";
import { fill } from "../provider/fill.js";
import { type Difference, differences } from "./differences.js";
import { useToWords, useValueLabels } from "./labels.js";
import { masked } from "./secrets.js";
import { Marker, Text } from "./text.js";
import { wordsFor } from "./words.js";

/** Text whose spaces would not show, or that could pass for text in quotes. */
const NEEDS_QUOTES = /^[\s"“]|\s$/;
/** What a `Date` is in JSON. */
const MOMENT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** A JSON value as words and values. Only secrets are held back, since the user may be approving it. */
export function Values({ value }: { value: unknown }): ReactNode {
  const shown = useMemo(() => masked(value), [value]);
  return isRecord(shown) ? <Members value={shown} /> : <Value value={shown} />;
}

function Members({ value }: { value: Record<string, unknown> }): ReactNode {
  const toName = useToWords();
  const keys = Object.keys(value);
  if (keys.length === 0) return null;
  const words = wordsFor(keys, toName);
  return (
    <dl className="pilot-values">
      {keys.map((key, at) => (
        <Fragment key={key}>
          <dt>
            <Text text={words[at] as string} />
          </dt>
          <dd>
            <Value value={value[key]} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** `beside` is the value that it replaces, or that replaces it. */
function Value({ value, beside }: { value: unknown; beside?: unknown }): ReactNode {
  const labels = useValueLabels();
  if (typeof value === "boolean") return value ? labels.yes : labels.no;
  if (value === null || value === undefined) return <Marker>{labels.valueNone}</Marker>;
  if (typeof value === "string") return <Sentence text={value} beside={beside} />;
  if (typeof value !== "object") return <bdi>{String(value)}</bdi>;
  if (!Array.isArray(value)) {
    return Object.keys(value).length > 0 ? (
      <Members value={value as Record<string, unknown>} />
    ) : (
      <Marker>{labels.valueNoFields}</Marker>
    );
  }
  if (value.length === 0) return <Marker>{labels.valueEmptyList}</Marker>;
  const inline = value.every((item) => typeof item !== "object" && !/[,\n]/.test(String(item)));
  return (
    <div>
      {beside !== undefined && <Marker>{labels.valueList} </Marker>}
      {value.map((item, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: JSON rows have no identity but their place
        <div key={at} className={inline ? "pilot-item" : "pilot-row"}>
          <Value value={item} />
        </div>
      ))}
    </div>
  );
}

function Sentence({ text, beside }: { text: string; beside: unknown }): ReactNode {
  const { yes, no, valueNone, valueEmpty, valueEmptyList, valueNoFields, locale } =
    useValueLabels();
  if (text === "") return <Marker>{valueEmpty}</Marker>;
  const shown = <Text text={text} beside={beside} />;
  // It could pass for a value of another type.
  const others = [yes, no, valueNone, valueEmpty, valueEmptyList, valueNoFields];
  if (NEEDS_QUOTES.test(text) || [...others, String(Number.parseFloat(text))].includes(text))
    return <q>{shown}</q>;
  const moment = MOMENT.test(text) ? new Date(text) : undefined;
  if (moment?.toJSON() !== text) return shown;
  // In UTC, the user's midnight may fall on another day.
  const local = moment.toLocaleString(locale, { dateStyle: "medium", timeStyle: "long" });
  return (
    <span>
      {shown} <Marker>({local})</Marker>
    </span>
  );
}

/** What a new value changes: the old struck out, the new beside it. */
export function Changes({ before, after }: { before: unknown; after: unknown }): ReactNode {
  const toName = useToWords();
  const changes = useMemo(() => differences(before, after, toName), [before, after, toName]);
  return <ChangeList changes={changes} />;
}

export function ChangeList({ changes }: { changes: Difference[] }): ReactNode {
  const labels = useValueLabels();
  if (changes.length === 0) return <Marker>{labels.noChanges}</Marker>;
  return (
    <ul className="pilot-changes">
      {changes.map((change, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: several rows may share a path
        <Change key={at} {...change} />
      ))}
    </ul>
  );
}

function Change({ path, before, after, from, to, order }: Difference): ReactNode {
  const labels = useValueLabels();
  const isEdit = before !== undefined && after !== undefined;
  const steps = path.map((step, at) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a step is known by its depth
    <Fragment key={at}>
      {at > 0 && " › "}
      <Text text={step} />
    </Fragment>
  ));
  // Most screen readers say nothing of <del> and <ins>, so words that only they read come first.
  return (
    <li>
      {steps.length > 0 && <span className="pilot-path">{steps} </span>}
      {before !== undefined && (
        <>
          <span className="pilot-spoken">{`${isEdit ? labels.changedFrom : labels.removed} `}</span>
          <del>
            <Value value={masked(before)} beside={after} />
          </del>
        </>
      )}
      {after !== undefined && (
        <>
          <span className="pilot-spoken">
            {isEdit ? ` ${labels.changedTo} ` : `${labels.added} `}
          </span>
          <ins>
            <Value value={masked(after)} beside={before} />
          </ins>
        </>
      )}
      {(from || to) && (
        <Marker>
          {from && to
            ? fill(labels.rowMoved, { from, to })
            : ` ${fill(labels.rowPlace, { place: `${from ?? to}` })}`}
        </Marker>
      )}
      {order && (
        <>
          <Marker>{labels.newOrder} </Marker>
          <div>
            {order.map((name, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the place is what is shown
              <div key={at}>
                <Marker>{at + 1}. </Marker>
                <Text text={name} />
              </div>
            ))}
          </div>
        </>
      )}
    </li>
  );
}
