// The bundle that an element loads once its chat opens, or a turn is going on.
import "./no-eval.js";

export { MountedChat } from "./mounted-chat.js";
export { takeOver } from "./take-over.js";
