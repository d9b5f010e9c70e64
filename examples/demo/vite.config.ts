// The launcher runs this in an example's folder. It adds the demo's sidebar to that example's own build.
import { join } from "node:path";
import {
  loadConfigFromFile,
  mergeConfig,
  normalizePath,
  type Plugin,
  type UserConfigFn,
} from "vite";

const SIDEBAR = normalizePath(join(import.meta.dirname, "sidebar.tsx"));

const sidebar: Plugin = {
  name: "demo-sidebar",
  enforce: "pre",
  resolveId: (id, importer) =>
    id === "@agentickit-pai/react" && importer !== SIDEBAR ? SIDEBAR : null,
};

const config: UserConfigFn = async (env) =>
  mergeConfig((await loadConfigFromFile(env))?.config ?? {}, { plugins: [sidebar] });

export default config;
