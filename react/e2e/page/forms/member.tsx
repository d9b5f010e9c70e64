// A form that saves through TanStack Query. The query's `saves` and `errors` choose how.
import { usePilotAction, usePilotForm } from "@agentickit-pai/react";
import { QueryClient, QueryClientProvider, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { createPortal } from "react-dom";
import { useForm } from "react-hook-form";
import { z } from "zod";
import { query } from "../query.js";

type Values = { name: string; key: string };

const client = new QueryClient();
const earlyFetch = window.fetch.bind(window);

async function post(values: Values): Promise<void> {
  const send = query.get("client") === "early" ? earlyFetch : fetch;
  const response = await send("/members", { method: "POST", body: JSON.stringify(values) });
  if (!response.ok) throw new Error(await response.text());
}

function postByXhr(values: Values): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", "/members");
    request.onload = () => (request.status < 400 ? resolve() : reject(new Error(request.response)));
    request.onerror = () => reject(new Error("It was not saved."));
    request.send(JSON.stringify(values));
  });
}

function leave(): void {
  location.search += "&left";
}

function MemberForm() {
  const form = usePilotForm(useForm<Values>({ defaultValues: { name: "Ada", key: "" } }), {
    confirm: { submit: !query.has("unasked") },
  });
  const errors = query.get("errors") ?? "text";
  const mutation = useMutation({
    mutationFn: query.get("client") === "xhr" ? postByXhr : post,
    onError: ({ message }) => errors === "field" && form.setError("name", { message }),
  });
  const [refusal, setRefusal] = useState<string>();
  usePilotAction({
    name: "add_member",
    description: "Add a member.",
    parameters: z.object({}),
    mutating: true,
    handler() {
      const saved = mutation.mutateAsync(form.getValues());
      if (query.get("saves") === "raced")
        return Promise.race([
          saved,
          new Promise((_, reject) => setTimeout(reject, 100, "Timeout")),
        ]);
      if (query.get("saves") === "swallowed") return saved.catch(() => {});
      if (query.get("saves") === "leaves") return saved.then(leave);
      if (query.get("saves") !== "caught") return saved;
      return saved.catch(() => ({ ok: false, reason: "It was not saved." }));
    },
  });
  const awaited = form.handleSubmit((values) => mutation.mutateAsync(values));
  const caught = form.handleSubmit((values) => mutation.mutateAsync(values).catch(() => {}));
  const handlers = {
    mutate: form.handleSubmit((values) => mutation.mutate(values)),
    mutateAsync: awaited,
    dropped: (event: Parameters<typeof awaited>[0]) => void awaited(event),
    caught,
    swallowed: caught,
    guarded: form.handleSubmit(async () => {
      await fetch("/script");
      setRefusal("The account is closed.");
    }),
    leaves: form.handleSubmit((values) => mutation.mutateAsync(values).then(leave)),
  };
  const isDisabled = query.has("untilValid")
    ? !form.formState.isValid
    : query.get("client") === "early" && mutation.isPending;
  const error = refusal ?? mutation.error?.message;
  return (
    <div>
      <form onSubmit={handlers[query.get("saves") as keyof typeof handlers]}>
        <label>
          Full name <input {...form.register("name", { required: "Give a name." })} />
        </label>
        <label>
          Door key <input type="password" {...form.register("key")} />
        </label>
        <button type="submit" disabled={isDisabled}>
          Save
        </button>
        {errors === "text" && <p>{error}</p>}
      </form>
      {errors === "toast" && createPortal(<aside aria-live="polite">{error}</aside>, document.body)}
      {mutation.isSuccess && <p>Saved.</p>}
      <ul>{mutation.isSuccess && <li>Grace, who is on sick leave</li>}</ul>
    </div>
  );
}

export function Member() {
  return (
    <QueryClientProvider client={client}>
      <MemberForm />
    </QueryClientProvider>
  );
}
