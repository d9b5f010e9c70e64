/** Those of an empty panel, which `<pilot-chat>` draws before it has loaded the chat. */
export const PANEL_ICONS = {
  attach: "M12 5v14M5 12h14",
  chat: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-7l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2ZM8 9h8M8 12.5h5",
  close: "M6 6l12 12M18 6 6 18",
  send: "M12 19V5m-6 6 6-6 6 6",
};
