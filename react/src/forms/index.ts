// Imported on demand, when a form mounts. Import only types from this folder elsewhere.

export { watchControls } from "./read.js";
export { formFields, formState, formTools } from "./tools.js";
