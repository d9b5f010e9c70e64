export { PilotChatView, type PilotChatViewProps } from "./chat/chat-view.js";
export type { PilotComponents } from "./chat/components.js";
export { PilotModal, type PilotPanelProps, PilotPopup, PilotSidebar } from "./chat/panels.js";
export type { RenderAndWaitProps } from "./core/offer.js";
export type { ConfirmProps } from "./core/prompt.js";
export type { PilotError } from "./core/request-error.js";
export type { ReplacedCall } from "./core/snapshot.js";
export type { PilotToolResult } from "./core/turn-events.js";
export { type PilotActionOptions, usePilotAction } from "./hooks/use-pilot-action.js";
export { type PilotChat, usePilotChat } from "./hooks/use-pilot-chat.js";
export { type PilotChats, usePilotChats } from "./hooks/use-pilot-chats.js";
export { type PilotFormOptions, usePilotForm } from "./hooks/use-pilot-form.js";
export { usePilotInstructions } from "./hooks/use-pilot-instructions.js";
export {
  type PilotRendererOptions,
  type PilotRenderProps,
  usePilotRenderer,
} from "./hooks/use-pilot-renderer.js";
export { usePilotRoutes } from "./hooks/use-pilot-routes.js";
export { usePilotSend } from "./hooks/use-pilot-send.js";
export { type PilotStateOptions, usePilotState } from "./hooks/use-pilot-state.js";
export { usePilotSuggestions } from "./hooks/use-pilot-suggestions.js";
export type { PilotLabels } from "./labels/index.js";
export type { PilotRoutesOptions } from "./navigation/routes.js";
export { Pilot, type PilotProps } from "./provider/pilot.js";
