// This folder is imported on demand, through ../schema.ts.
export { describeTools } from "./describe.js";
export { parse } from "./parse.js";
