// panels.css fills the screen at the same width.
const PHONE = "(max-width: 640px)";

// jsdom, where apps test their pages, has no matchMedia.
export function isPhone(): boolean {
  return window.matchMedia?.(PHONE).matches ?? false;
}

export function watchPhone(onChange: () => void): () => void {
  const query = window.matchMedia?.(PHONE);
  query?.addEventListener("change", onChange);
  return () => query?.removeEventListener("change", onChange);
}
