import { memo, useEffect, useState } from "react";
import { Card } from "./card.js";
import { type Line, readLog } from "./read-log.js";

// As many as the server keeps, so that each line which it sends again is known.
const KEPT_LINES = 500;

/** The newest line is at the top, where a short window still shows it. */
export function Log() {
  const [lines, setLines] = useState<Line[]>([]);

  useEffect(() => {
    const reading = new AbortController();
    const add = (line: Line) =>
      setLines((old) =>
        old.some(({ id }) => id === line.id) ? old : [line, ...old].slice(0, KEPT_LINES),
      );
    readLog(add, reading.signal);
    return () => reading.abort();
  }, []);

  return (
    <Card title="Server log" uses="LiveTail">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div className="log" tabIndex={0}>
        {lines.length === 0 && (
          <p>Send a message. Each step of the server shows here, newest first.</p>
        )}
        <ol>
          {lines.map((line) => (
            <Row key={line.id} line={line} />
          ))}
        </ol>
      </div>
    </Card>
  );
}

const Row = memo(function Row({ line: { ts, kind, message } }: { line: Line }) {
  return (
    <li data-kind={kind}>
      <time dateTime={ts}>{new Date(ts).toLocaleTimeString("en-GB")}</time>
      <b>{kind}</b>
      <span>{message}</span>
    </li>
  );
});
