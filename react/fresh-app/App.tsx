// Goes into a new Vite app that has installed the packed tarball. It uses each public name as an
// agentickit page does, and each expected error proves that a type has not decayed to `any`.
import {
  Pilot,
  PilotChatView,
  PilotModal,
  PilotPopup,
  PilotSidebar,
  usePilotAction,
  usePilotChat,
  usePilotForm,
  usePilotInstructions,
  usePilotState,
} from "@agentickit-pai/react";
import { useState } from "react";
import { useForm } from "react-hook-form";
import { z } from "zod";

function Shelf() {
  const [label, setLabel] = useState("");
  const [books, setBooks] = useState<{ title: string }[]>([]);
  const about = { name: "shelf_label", description: "What the shelf is called." };

  usePilotInstructions("The user is sorting a bookshelf.");
  usePilotState({ ...about, value: label, schema: z.string(), setValue: setLabel });
  usePilotState({
    ...about,
    value: books,
    schema: z.array(z.object({ title: z.string() })),
    setValue: setBooks,
  });
  usePilotState({ ...about, value: books.length, schema: z.number() });
  // @ts-expect-error: the value does not fit the schema
  usePilotState({ ...about, value: label, schema: z.number() });

  return <input value={label} onChange={(event) => setLabel(event.target.value)} />;
}

function Loans() {
  const lend = {
    name: "lend",
    description: "Lend the book.",
    parameters: z.object({ days: z.number().min(1).max(30) }),
  };

  usePilotAction({
    ...lend,
    mutating: true,
    handler: async ({ days }) => ({ ok: true, days: days.toFixed() }),
  });
  usePilotAction({
    ...lend,
    renderAndWait: ({ input, respond, cancel }) => (
      <>
        <button type="button" onClick={() => respond({ days: input.days })}>
          Lend
        </button>
        <button type="button" onClick={cancel}>
          Keep
        </button>
      </>
    ),
  });
  usePilotAction({ ...lend, handler: () => null, renderAndWait: ({ input }) => input.days });
  // @ts-expect-error: the schema has no such field
  usePilotAction({ ...lend, handler: ({ weeks }) => weeks });
  // @ts-expect-error: nothing would answer the call
  usePilotAction(lend);

  return null;
}

function Review() {
  const form = useForm({ defaultValues: { book: "", verdict: "" } });

  usePilotForm(form);
  usePilotForm(form, { name: "review", confirm: { submit: false, reset: true } });
  // @ts-expect-error: the form is the first argument
  usePilotForm({ form });

  return (
    <form onSubmit={form.handleSubmit((review) => console.log(review.verdict))}>
      <input {...form.register("book")} />
      <textarea {...form.register("verdict")} />
    </form>
  );
}

function MessageCount() {
  return usePilotChat().messages.length;
}

export default function App() {
  const chat = {
    greeting: "Hello.",
    suggestions: ["Sort by author"],
    labels: { title: "Librarian" },
  };
  return (
    <Pilot
      apiUrl="/api/pilot"
      model="anthropic/claude-haiku-4-5"
      headers={async () => ({ authorization: "Bearer token" })}
      renderConfirm={({ name, description, input, approve, cancel }) => (
        <p title={description}>
          {name} {JSON.stringify(input)}
          <button type="button" onClick={approve}>
            Yes
          </button>
          <button type="button" onClick={cancel}>
            No
          </button>
        </p>
      )}
    >
      <Shelf />
      <Loans />
      <Review />
      <MessageCount />
      <PilotSidebar {...chat} defaultOpen />
      <PilotPopup {...chat} />
      <PilotModal {...chat} open={false} onOpenChange={() => {}} />
      <PilotChatView {...chat} />
    </Pilot>
  );
}
