import type { ReactNode } from "react";
import { isRecord } from "../core/json.js";
import { isChange } from "../core/shown.js";
import { useValueLabels } from "./labels.js";
import { subjectOf } from "./subject.js";
import { Marker } from "./text.js";
import { Changes, Values } from "./values.js";

export function Preview({ value }: { value: unknown }): ReactNode {
  const labels = useValueLabels();
  if (isChange(value)) return <Changes before={value.before} after={value.after} />;
  if (isRecord(value) && Object.keys(value).length === 0)
    return <Marker>{labels.valueNoFields}</Marker>;
  return <Values value={value} />;
}

/** Sets the app's preview apart from the model's input, so that neither can pass for the other. */
export function PreviewBox({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="pilot-preview">
      <p>{useValueLabels().preview}</p>
      {children}
    </div>
  );
}

interface Props {
  input: unknown;
  preview: unknown;
  /** The call is one among several. */
  isBrief?: boolean;
}

/** What a call would do: the app's preview, and then whatever else the model's input says. */
export function CallValues(props: Props): ReactNode {
  const { naming, preview, input } = subjectOf(props.input, props.preview, props.isBrief);
  return (
    <>
      {preview !== undefined && (
        <PreviewBox>
          {naming && <Values value={naming} />}
          <Preview value={preview} />
        </PreviewBox>
      )}
      {input !== undefined && <Values value={input} />}
    </>
  );
}
