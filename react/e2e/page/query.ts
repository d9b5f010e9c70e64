import type { PilotProps } from "@agentickit-pai/react";

export const query = new URLSearchParams(location.search);

const limit = query.get("limit");

/** Who is signed in, and who keeps their chat. */
export const keeping: PilotProps = {
  headers: async () => ({ authorization: `Bearer ${query.get("user") ?? "traveller"}` }),
  onError({ code }) {
    if (code === "auth" && query.has("signsIn")) location.assign("/sign-in");
  },
  onToolResult({ name, status }) {
    if (query.has("listens")) document.title += ` [${name} ${status}]`;
  },
  labels: (window as Pick<PilotProps, "labels">).labels,
  ...(query.has("chats")
    ? { apiUrl: limit ? `/${limit}/api/chats` : "/api/chats", chats: true }
    : {
        apiUrl: limit ? `/${limit}/api/pilot` : undefined,
        initialMessages: JSON.parse(sessionStorage.getItem("chat") ?? "null"),
        onMessagesChange: (messages) => sessionStorage.setItem("chat", JSON.stringify(messages)),
      }),
};
