// An app that uses every prop, option and type of the release. `tsc` checks it, so it is never edited.
import type { FileUIPart, UIMessage } from "ai";
import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { z } from "zod";
import {
  type ConfirmProps,
  Pilot,
  type PilotActionOptions,
  type PilotChat,
  PilotChatView,
  type PilotChatViewProps,
  type PilotFormOptions,
  type PilotLabels,
  PilotModal,
  type PilotPanelProps,
  PilotPopup,
  type PilotProps,
  PilotSidebar,
  type PilotStateOptions,
  type RenderAndWaitProps,
  usePilotAction,
  usePilotChat,
  usePilotForm,
  usePilotInstructions,
  usePilotState,
} from "../../src/index.js";
import released from "./interface.json";

export const labels: Pick<PilotLabels, keyof typeof released.labels> = released.labels;

const view: PilotChatViewProps = {
  greeting: <b>Welcome</b>,
  suggestions: ["Add milk"] as const,
  keepSuggestions: true,
  notice: <i>It can be wrong.</i>,
  labels: { sendButton: "Senden", input: "Nachricht" },
  className: "mine",
};
const panel: PilotPanelProps = {
  ...view,
  defaultOpen: false,
  open: true,
  onOpenChange: (open: boolean) => open,
};

export const chats = {
  PilotChatView: <PilotChatView {...view} />,
  PilotSidebar: <PilotSidebar {...panel} />,
  PilotPopup: <PilotPopup {...panel} />,
  PilotModal: <PilotModal {...panel} />,
};

export const withNoProps = [Pilot, PilotChatView, PilotSidebar, PilotPopup, PilotModal].map(
  (Component) => <Component key={Component.name} />,
);

export const providers: PilotProps[] = [
  {
    apiUrl: "/copilot",
    model: "openai/local",
    headers: { "x-team": "shop" },
    initialMessages: [] as UIMessage[],
    onMessagesChange: (messages: UIMessage[]) => messages,
    confirmLabels: { approve: "Ja", cancel: "Nein" },
    nonce: "abc",
    children: <Hooks />,
  },
  { headers: () => new Headers(), initialMessages: null, confirmLabels: {} },
  { headers: async () => ({}), renderConfirm: (props) => <Confirm {...props} /> },
];

function Confirm({ name, description, input, approve, cancel }: ConfirmProps): ReactNode {
  return (
    <button type="button" title={description} onClick={input ? approve : cancel}>
      {name}
    </button>
  );
}

function Ask({ input, respond, cancel }: RenderAndWaitProps<{ text: string }>): ReactNode {
  return (
    <button type="button" onClick={() => (input.text ? respond(1) : cancel("No"))} onBlur={cancel}>
      {input.text}
    </button>
  );
}

function Hooks(): ReactNode {
  const parameters = z.object({ text: z.string() });
  const action: PilotActionOptions<{ text: string }, string> = {
    name: "add_todo",
    description: "Add a todo.",
    parameters,
    mutating: true,
    handler: async ({ text }) => text,
  };
  usePilotAction(action);
  usePilotAction({ name: "ask", description: "Ask.", parameters, renderAndWait: Ask });

  const state: PilotStateOptions<string> = {
    name: "theme",
    description: "The colours.",
    value: "light",
    schema: z.string(),
    setValue: (value: string) => value,
  };
  usePilotState(state);
  usePilotState({ name: "count", description: "How many.", value: 1, schema: z.number() });

  const options: PilotFormOptions = { name: "contact", confirm: { submit: false, reset: true } };
  usePilotForm(useForm({ defaultValues: { email: "" } }), options).register("email");
  usePilotForm(useForm());
  usePilotInstructions("Be brief.");

  const chat: PilotChat = usePilotChat();
  chat satisfies {
    messages: UIMessage[];
    isLoading: boolean;
    error: Error | undefined;
    progress: Record<string, { message: string; fraction?: number }>;
    sendMessage: (text: string, files?: FileUIPart[]) => Promise<void>;
    stop: () => void;
    retry: () => Promise<void>;
    newChat: () => void;
  };
  const statuses = ["ready", "submitted", "streaming", "running", "waiting", "error"] as const;
  statuses satisfies readonly PilotChat["status"][];
  return <button type="button" aria-label="Halt" onClick={chat.stop} onBlur={chat.newChat} />;
}
