import type { ReactNode } from "react";
import { isRecord } from "../core/json.js";
import { isChange } from "../core/shown.js";
import { useValueLabels } from "./labels.js";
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
