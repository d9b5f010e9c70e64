// Imported on demand, when a form mounts. Import only types from this folder elsewhere.
export { fieldPaths } from "./fields.js";
export { formTools } from "./tools.js";
