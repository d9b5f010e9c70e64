// Imported on demand, when a form mounts. Import only types from this folder elsewhere.

export { watchControls as ready } from "./read.js";
export { formFields as fields, formState as state, formTools as tools } from "./tools.js";
