import { useInsertionEffect } from "react";
import { addStyles } from "../frame.js";

/** The build puts this in place of provider/styles.tsx. */
export function Styles({ css }: { css: string }): null {
  useInsertionEffect(() => addStyles(css), [css]);
  return null;
}
