import type { ReactNode } from "react";
import { usePilot } from "./context.js";
import theme from "./theme.css?inline";

/** Styles travel with the component that needs them, so an app imports no CSS. */
export function Styles({ css }: { css: string }): ReactNode {
  const { nonce } = usePilot();
  // biome-ignore lint/security/noDangerouslySetInnerHtml: our own CSS, which React 18 would escape on a server
  return <style nonce={nonce} dangerouslySetInnerHTML={{ __html: theme + css }} />;
}
