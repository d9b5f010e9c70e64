/** A browser that cannot tell counts every element of the page as visible. */
export function isVisible(element: Element): boolean {
  return element.isConnected && (element.checkVisibility?.({ checkVisibilityCSS: true }) ?? true);
}
