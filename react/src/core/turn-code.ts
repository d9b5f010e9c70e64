// What the first render does not need. It is imported on demand, through load.ts.
export { CallRunner } from "./call-runner.js";
export { readRequestError } from "./failed-response.js";
export { readReply } from "./reply.js";
export { describeTools } from "./schemas/describe.js";
export { UnsentKeeper } from "./unsent/keeper.js";
