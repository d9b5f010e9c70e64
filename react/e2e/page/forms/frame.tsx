import { Pilot, PilotChatView } from "@agentickit-pai/react";
import { type ReactNode, StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import type { FieldValues, UseFormHandleSubmit } from "react-hook-form";
import { keeping, query } from "../query.js";

function App({ form }: { form: ReactNode }) {
  const signsOut = query.has("signsOut");
  const [isSignedIn, setSignedIn] = useState(signsOut);
  return (
    <Pilot {...keeping} user={isSignedIn ? query.get("user") : null}>
      <main>
        {signsOut && (
          <button type="button" onClick={() => setSignedIn(!isSignedIn)}>
            {isSignedIn ? "Sign out" : "Sign in"}
          </button>
        )}
        {form}
        <PilotChatView className="boxed" />
      </main>
    </Pilot>
  );
}

export function show(form: ReactNode) {
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <App form={form} />
    </StrictMode>,
  );
}

/** A form that prints what it submits. */
export function Form<Values extends FieldValues>(props: {
  handleSubmit: UseFormHandleSubmit<Values, object>;
  children: ReactNode;
}) {
  const [sent, setSent] = useState("");
  const names = (_: string, value: unknown) =>
    value instanceof FileList ? [...value].map(({ name }) => name) : value;
  return (
    <form onSubmit={props.handleSubmit((values) => setSent(JSON.stringify(values, names)))}>
      {props.children}
      <button type="submit">Save</button>
      <output>{sent}</output>
    </form>
  );
}

export const COUNTRIES = { se: "Sweden", no: "Norway", dk: "Denmark" };

export const toCents = (dollars: string) => Math.round(Number(dollars) * 100);
