/** Tells the developer of a mistake, without stopping the page's script as a throw would. */
export function report(problem: string): void {
  console.error(`[agentickit-pai] <pilot-chat>: ${problem}`);
}
