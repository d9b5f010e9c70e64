import type { ReactNode } from "react";
import type { Shown, ShownProblem } from "../core/shown.js";
import { fill } from "../provider/fill.js";
import { Text } from "../values/text.js";
import { useLabels } from "./labels.js";

/** What a form said of a call: the fields that it left alone, its complaints, and the page's messages. */
export function ToolReport({ shown }: { shown: Shown }): ReactNode {
  const labels = useLabels();
  const { problems = [], pageShows = [], isUnconfirmed, failedStatus } = shown;
  const skipped = problems.filter(({ isSkipped }) => isSkipped);
  return (
    <>
      {skipped.length > 0 && <p className="pilot-answer">{labels.formSkipped}</p>}
      <Problems problems={skipped} />
      <Problems problems={problems.filter(({ isSkipped }) => !isSkipped)} />
      {failedStatus && (
        <p className="pilot-tool-reason">
          {fill(labels.formRequestFailed, { status: failedStatus })}
        </p>
      )}
      {pageShows.length > 0 ? (
        <div className="pilot-answer">
          <p>{labels.formPageShows}</p>
          {pageShows.map((text) => (
            <p key={text} dir="auto">
              <q>{text}</q>
            </p>
          ))}
        </div>
      ) : (
        isUnconfirmed && <p className="pilot-answer">{labels.formNoAnswer}</p>
      )}
    </>
  );
}

function Problems({ problems }: { problems: ShownProblem[] }): ReactNode {
  const labels = useLabels();
  return problems.map(({ field, code, message = "" }, at) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: two fields may have one label
    <p key={at} className="pilot-tool-reason">
      {field && (
        <>
          <Text text={field} />
          {": "}
        </>
      )}
      <bdi>{code ? fill(labels[code], { expected: message }) : message}</bdi>
    </p>
  ));
}
