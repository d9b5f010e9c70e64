/** Tells the developer about a likely mistake. Bundlers drop it from production builds. */
export function warn(message: string): void {
  if (process.env.NODE_ENV !== "production") console.warn(`[agentickit-pai] ${message}`);
}
