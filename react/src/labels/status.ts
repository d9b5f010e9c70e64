export const statusLabels = {
  stopped: "Stopped",
  stopLost: "Your Stop did not arrive, so the reply may still be running.",
  loading: "Loading…",
  reconnecting: "Reconnecting…",
  userChanged: "Someone else has signed in, so the last chat was closed.",
  summarizing: "Summarising earlier messages…",
  summarized: "The assistant remembers what is above as a summary.",
  limitReached: "You have reached your usage limit. It resets on {time}.",
};
