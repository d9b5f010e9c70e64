import { Pilot, PilotSidebar, usePilotAction } from "@agentickit-pai/react";
import { createContext, type ReactNode, useContext, useState } from "react";
import { Link, useBlocker, useLoaderData, useNavigate, useSearchParams } from "react-router";
import { z } from "zod";
import { keeping } from "./query.js";

function Shop() {
  const navigate = useNavigate();
  const [search] = useSearchParams();
  const [note, setNote] = useState("");
  const blocker = useBlocker(note !== "");
  usePilotAction({
    name: "open_page",
    description: "Go to another page.",
    parameters: z.object({ page: z.string(), replace: z.boolean().optional() }),
    handler: ({ page, replace }) => navigate(`?page=${page}`, { replace }),
  });
  return (
    <main data-load={useLoaderData().load}>
      <h1>{search.get("page") ?? "home"}</h1>
      <Link to="?page=cart">Cart</Link>
      <label>
        Note <input value={note} onChange={(event) => setNote(event.target.value)} />
      </label>
      {blocker.state === "blocked" && <p>You have unsaved changes.</p>}
    </main>
  );
}

const Close = createContext(() => {});

function ClosingLink({ href, children }: { href: string; children: ReactNode }) {
  return (
    <Link to={href} onClick={useContext(Close)}>
      {children}
    </Link>
  );
}

/** On the page "help", whether the chat is open is part of the URL. */
export function Component() {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useSearchParams();
  const inUrl = search.get("page") === "help" && {
    open: search.has("chat"),
    onOpenChange: (next: boolean) => setSearch(next ? "page=help&chat" : "page=help"),
  };
  return (
    <Pilot {...keeping}>
      <Shop />
      <Close.Provider value={() => setOpen(false)}>
        <PilotSidebar
          open={open}
          onOpenChange={setOpen}
          components={{ Link: ClosingLink }}
          {...inUrl}
        />
      </Close.Provider>
    </Pilot>
  );
}
