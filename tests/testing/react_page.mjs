// A page on the React package's own hooks, in jsdom. It does what its arguments say, as `test_same_page.py` does.
import { JSDOM } from "jsdom";

const { window } = new JSDOM("<main></main>", { url: "http://localhost", pretendToBeVisual: true });
const { document, Element, HTMLElement, HTMLFormElement, navigator } = window;
for (const [name, value] of Object.entries({
  window,
  document,
  Element,
  HTMLElement,
  HTMLFormElement,
  localStorage: window.localStorage,
  sessionStorage: window.sessionStorage,
  navigator,
  FormData: window.FormData,
  Node: window.Node,
  NodeFilter: window.NodeFilter,
  ShadowRoot: window.ShadowRoot,
  XMLHttpRequest: window.XMLHttpRequest,
})) {
  Object.defineProperty(globalThis, name, { value, configurable: true });
}

const { createElement: h, useState } = await import("react");
const { createRoot } = await import("react-dom/client");
const { useForm } = await import("react-hook-form");
const { zodResolver } = await import("@hookform/resolvers/zod");
const { z } = await import("zod");
const pilot = await import("../../react/src/index.ts");
const { usePilot } = await import("../../react/src/provider/context.ts");

const [apiUrl, ...acts] = process.argv.slice(2);
const contact = z.object({
  name: z.string().refine((name) => name !== "", "Give a name."),
  urgent: z.boolean(),
  address: z.object({ city: z.string() }),
  guests: z.array(z.object({ name: z.string().refine((name) => name !== "", "Give a name.") })),
});
const defaultValues = { name: "", urgent: false, address: { city: "" }, guests: [] };
const FILE = {
  type: "file",
  mediaType: "text/plain",
  filename: "note.txt",
  url: "data:text/plain;base64,QSBub3RlLg==",
};
let chat;
let question;
let prompt;

function App() {
  const [todos, setTodos] = useState([]);
  const [theme, setTheme] = useState("light");
  chat = pilot.usePilotChat();
  prompt = usePilot().chat.prompt;
  pilot.usePilotState({
    name: "todos",
    description: "The list.",
    value: todos,
    schema: z.array(z.string()),
  });
  pilot.usePilotState({
    name: "notes",
    description: "Long.",
    value: "é😀x".repeat(300),
    schema: z.string(),
  });
  pilot.usePilotState({
    name: "theme",
    description: "Colours.",
    value: theme,
    schema: z.enum(["light", "dark"]),
    setValue: setTheme,
  });
  pilot.usePilotAction({
    name: "add_todo",
    description: "Add a todo.",
    parameters: z.object({
      text: z.string().min(1).describe("What to do."),
      hours: z.number().default(1),
      tags: z.array(z.object({ label: z.string() })).default([]),
    }),
    handler({ text }) {
      if (text === "Nothing") throw new Error("That is no todo.");
      setTodos((before) => [...before, text]);
    },
  });
  pilot.usePilotAction({
    name: "tip",
    description: "Leave a tip.",
    parameters: z.object({ dollars: z.number().min(0) }),
    mutating: true,
    editable: ["dollars"],
    handler({ dollars }) {
      if (dollars === 13) throw new Error("Unlucky.");
      return dollars;
    },
  });
  pilot.usePilotAction({
    name: "book",
    description: "Book seats.",
    parameters: z.object({ seats: z.number() }),
    editable: ["seats"],
    preview({ seats }) {
      if (seats > 9) throw new Error("No room.");
      return { euros: seats * 10 };
    },
    handler: ({ seats }) => seats,
  });
  pilot.usePilotAction({
    name: "pick",
    description: "Ask the user.",
    parameters: z.object({}),
    renderAndWait(props) {
      question = { respond: () => props.respond("red"), decline: () => props.cancel() };
      return null;
    },
  });
  const form = pilot.usePilotForm(useForm({ defaultValues, resolver: zodResolver(contact) }), {
    name: "contact",
    schema: contact,
  });
  pilot.usePilotInstructions("You are on the list page.");
  const save = () => new Promise((resolve) => setTimeout(resolve, 20));
  return h("form", { onSubmit: form.handleSubmit(save) }, h("input", form.register("name")));
}

const trip = z.object({
  city: z.string().meta({ title: "Where to", description: "A town." }),
  country: z.enum(["", "Norway", "Côte d'Ivoire", "new_zealand"]),
  zone: z.enum(Array.from({ length: 40 }, (_, at) => `zone ${at}`)).nullable(),
  day: z.iso.date().nullable(),
  at: z.iso.time().nullable(),
  seats: z.int().min(1).nullable(),
  budget: z.number().nullable(),
  insured: z.boolean(),
  meals: z.array(z.enum(["lunch", "dinner"])),
  reference: z.string().readonly(),
  cardNumber: z
    .string()
    .refine((text) => text.length !== 4, { error: ({ input }) => `${input} is short.` }),
  home: z.object({ street: z.string(), zip: z.string() }).nullable(),
  guests: z.array(z.object({ name: z.string(), age: z.int().optional() })),
});
const blankTrip = {
  ...{ city: "", country: "", zone: null, day: null, at: null, seats: null, budget: null },
  ...{ insured: false, meals: [], reference: "R-1", cardNumber: "", home: null, guests: [] },
};
let tripForm;

function Trip() {
  tripForm = useForm({ defaultValues: blankTrip, resolver: zodResolver(trip) });
  pilot.usePilotForm(tripForm, { name: "trip", schema: trip, showValues: true, isOpen: true });
  return null;
}

function renderConfirm({ approve, cancel }) {
  question = { approve, decline: cancel };
  return null;
}

async function comeToRest() {
  do await new Promise((resolve) => setTimeout(resolve, 60));
  while (!chat || chat.isOpening || (chat.status === "waiting" ? !question : chat.isLoading));
  if (chat.error) throw chat.error;
}

const root = createRoot(document.querySelector("main"));
const stored = acts.includes("reload") && { chats: true, chatId: "chat" };
const hasTrip = acts.some((act) => act.startsWith("type:"));

function load() {
  chat = undefined;
  root.render(
    h(
      pilot.Pilot,
      { key: Math.random(), apiUrl, renderConfirm, ...stored },
      h(App),
      hasTrip && h(Trip),
    ),
  );
}

load();
await comeToRest();
for (const act of acts) {
  const [verb, rest] = act.split(/:(.*)/);
  const open = question;
  question = undefined;
  if (open?.[act]) open[act]();
  // `renderConfirm` takes neither edits nor a reason, so these two do what the package's own question does.
  else if (verb === "edit") {
    await prompt
      .get()
      .approve(JSON.parse(rest))
      .catch(() => {
        question = open;
      });
  } else if (verb === "why") prompt.get().refuse("declined", rest);
  else if (verb === "type") tripForm.setValue(...rest.split("="));
  else if (verb === "attach") chat.sendMessage(rest, [FILE]);
  else if (act === "reload") load();
  else chat.sendMessage(act);
  await comeToRest();
}
process.exit(0);
