export const confirmLabels = {
  approve: "Confirm",
  cancel: "Cancel",
  sayWhy: "Say why not",
  reason: "Why not?",
  decline: "Decline",
  position: "{index} of {count}",
};
