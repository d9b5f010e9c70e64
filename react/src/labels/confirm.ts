export const confirmLabels = {
  approve: "Confirm",
  cancel: "Cancel",
  sayWhy: "Say why not",
  reason: "Why not?",
  decline: "Decline",
  position: "{index} of {count}",
  changed: "What this would do has changed, so nothing ran. Check it again.",
  leftWaiting: "This was left waiting and has not run. Do you still want it?",
  alreadyDone: "Another version of this chat already did this.",
  maybeDone: "Another version of this chat may have done this already.",
  alreadyDoneWith: "Another version of this chat already did this, with:",
  maybeDoneWith: "Another version of this chat may have done this already, with:",
};
