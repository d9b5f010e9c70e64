// All that only `<Pilot chats>` needs. It is imported on demand, so other apps do not load it.
export { ChatStore } from "./chat-store.js";
export { type Opening, StoredConversation } from "./conversation.js";
