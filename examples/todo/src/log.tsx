import { useEffect, useState } from "react";
import { Card } from "./card.js";

const KEPT_LINES = 200;

type Line = Record<"id" | "ts" | "kind" | "message", string>;

export function Log() {
  const [lines, setLines] = useState<Line[]>([]);

  useEffect(() => {
    const tail = new EventSource("/api/pilot/log");
    tail.onmessage = ({ data, lastEventId }) => {
      const line = { ...JSON.parse(data), id: lastEventId };
      setLines((earlier) => [...earlier, line].slice(-KEPT_LINES));
    };
    return () => tail.close();
  }, []);

  return (
    <Card title="Server log" uses="LiveTail">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div className="log" tabIndex={0}>
        {lines.length === 0 && <p>Each request shows here as the server handles it.</p>}
        <ol>
          {lines.map(({ id, ts, kind, message }) => (
            <li key={id} data-kind={kind}>
              <time dateTime={ts}>{new Date(ts).toLocaleTimeString("en-GB")}</time>
              <b>{kind}</b>
              <span>{message}</span>
            </li>
          ))}
        </ol>
      </div>
    </Card>
  );
}
