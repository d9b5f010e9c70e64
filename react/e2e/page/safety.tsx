// A test's own page takes this script. It draws React's parts of that page, and a chat if the page has none.
import { Pilot, PilotSidebar } from "@agentickit-pai/react";
import { Fragment, type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { query } from "./query.js";

function write(name: string): void {
  fetch(`/app/${name}`, { method: "POST" }).catch(() => {});
}

function Handlers() {
  const [note, setNote] = useState("");
  useEffect(() => {
    if (!note) return;
    const timer = setTimeout(() => write("react-debounce"), 400);
    return () => clearTimeout(timer);
  }, [note]);
  return (
    <form method="post" onSubmit={(event) => event.preventDefault()}>
      <a
        href="/app/page"
        onClick={(event) => {
          event.preventDefault();
          write("react-link");
        }}
      >
        react-link
      </a>
      <input aria-label="react-debounce" value={note} onChange={(it) => setNote(it.target.value)} />
      <button type="button" onClick={() => write("react-button")}>
        react-button
      </button>
    </form>
  );
}

export interface Row {
  name: string;
  price: number;
  key: number | string;
}

/** Its buttons have no attribute that tells their rows apart. */
function Rows({ layout, rows }: { layout: string; rows: Row[] }) {
  const button = (row: Row) => (
    <button
      type="button"
      onClick={() => dispatchEvent(new CustomEvent("pressed", { detail: row }))}
    >
      Delete
    </button>
  );
  const each = (draw: (row: Row, at: number) => ReactNode) =>
    rows.map((row, at) => <Fragment key={row.key}>{draw(row, at)}</Fragment>);
  if (layout === "cards")
    return each((row) => (
      <div>
        <h3>{row.name}</h3> <p>€{row.price}</p> <div>{button(row)}</div>
      </div>
    ));
  if (layout === "flat")
    return each((row) => (
      <>
        <b>{row.name}</b> <i>€{row.price}</i> {button(row)}
      </>
    ));
  if (layout === "leading")
    return each((row) => (
      <>
        {button(row)} <b>{row.name}</b> <i>€{row.price}</i>
      </>
    ));
  const name = (row: Row) =>
    layout === "table" ? (
      row.name
    ) : (
      <input aria-label="Name" value={row.name} onChange={() => {}} />
    );
  return (
    <table>
      <tbody>
        {each((row, at) => (
          <tr>
            {layout === "editable" && <td>{at + 1}</td>}
            <td>{name(row)}</td>
            <td>€{row.price}</td>
            <td>{button(row)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const handlers = document.getElementById("react");
if (handlers) createRoot(handlers).render(<Handlers />);

const list = document.getElementById("rows");
if (list) {
  const root = createRoot(list);
  const draw = (layout: string, rows: Row[]) =>
    flushSync(() => root.render(<Rows layout={layout} rows={rows} />));
  Object.assign(window, { draw });
}

if (!document.querySelector("pilot-chat")) {
  const save = (messages: unknown) =>
    void fetch("/app/saved-chat", { method: "PUT", body: JSON.stringify(messages) });
  const keeping = query.has("saves")
    ? { onMessagesChange: save }
    : { apiUrl: "/api/chats", chats: true };
  createRoot(document.body.appendChild(document.createElement("div"))).render(
    <Pilot {...keeping} screen={!query.has("off")}>
      <PilotSidebar />
    </Pilot>,
  );
}
