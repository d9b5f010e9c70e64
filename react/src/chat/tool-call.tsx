import { memo, type ReactNode, Suspense, useState } from "react";
import { type Call, nameOf } from "../core/history.js";
import { inputOf } from "../core/marks.js";
import type { PilotRenderProps, Renderer } from "../hooks/use-pilot-renderer.js";
import { Boundary } from "../provider/boundary.js";
import { useCell, usePicked, usePilot } from "../provider/context.js";
import { type CallStatus, statusOf } from "./call-status.js";
import { UndoButton } from "./tool-answer.js";
import { ToolCard, type ToolCardProps } from "./tool-card.js";

type Status = PilotRenderProps["status"];

/** A call that was not run may have an input that was never checked, which a renderer cannot trust. */
const STATUSES: Record<CallStatus, Status | undefined> = {
  Queued: "waiting",
  Waiting: "waiting",
  Running: "running",
  Done: "done",
  Failed: "failed",
  Declined: "declined",
  Cancelled: "cancelled",
  Stopped: "interrupted",
  Mistyped: undefined,
};

// A question, and any ending but success, is always on our own card, whatever the app draws.
const DRAWN_ALONE: CallStatus[] = ["Queued", "Running", "Done"];

interface Props extends ToolCardProps {
  /** The question on another card shows it. */
  isListed?: boolean;
}

/** A call, drawn by the app's renderer, as a card, or both. */
export const ToolCall = memo(function ToolCall({ isListed, ...props }: Props): ReactNode {
  const { call, note, activity } = props;
  const renderer = usePicked(usePilot().renderers, (all) =>
    all.findLast(({ name }) => name === nameOf(call)),
  );
  // A renderer that threw on half its input gets another try once the call has moved on.
  const [crashedAt, setCrashedAt] = useState<Status>();
  const shown = statusOf(call, activity);
  const status = call.state === "input-streaming" ? "streaming" : STATUSES[shown];
  const isDrawn = renderer && status && status !== crashedAt;
  const hasCard = !isDrawn || !DRAWN_ALONE.includes(shown);

  return (
    <>
      {isDrawn && (
        <Boundary key={crashedAt} onError={() => setCrashedAt(status)}>
          <div className="pilot-rendered">
            <Suspense>
              <Drawn renderer={renderer} given={propsOf(call, status, note?.progress)} />
            </Suspense>
            {!hasCard && <UndoButton call={call} note={note} />}
          </div>
        </Boundary>
      )}
      {hasCard && !isListed && <ToolCard {...props} />}
    </>
  );
});

function propsOf(call: Call, status: Status, progress: PilotRenderProps["progress"]) {
  return {
    status,
    input: inputOf(call) ?? {},
    output: status === "done" ? call.output : undefined,
    progress: status === "running" ? progress : undefined,
  } as PilotRenderProps;
}

/** A component of its own, so that `render` may use hooks. */
function Drawn({ renderer, given }: { renderer: Renderer; given: PilotRenderProps }): ReactNode {
  return useCell(renderer.render)(given);
}
