// What the first render does not need. It is imported on demand, through load.ts.
export { Client } from "./client.js";
export { inspectTool } from "./inspect.js";
export { pageFields } from "./page.js";
export { SharedJournal } from "./shared-journal.js";
export { sinceSummary } from "./summary.js";
export { TurnLoop } from "./turn-loop.js";
export { UnsentKeeper } from "./unsent/keeper.js";
