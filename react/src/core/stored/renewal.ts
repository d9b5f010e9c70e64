import { needsCredentials } from "../refusals.js";

// The endpoint takes a handler for interrupted once its claim is 15 seconds old.
const RENEW_MS = 5000;
const MOST_REFUSED_RENEWALS = 3;

/** Repeats a claim until the returned function is called. */
export function keepRenewing(claim: () => Promise<void>, report: (error: unknown) => void) {
  // The app may refresh its token in time to save the claim.
  let refusals = 0;
  const onFailure = (error: unknown): void => {
    if (!needsCredentials(error)) return;
    if (++refusals === 1) report(error);
    if (refusals === MOST_REFUSED_RENEWALS) clearInterval(renewal);
  };
  const renewal = setInterval(() => claim().then(() => (refusals = 0), onFailure), RENEW_MS);
  return () => clearInterval(renewal);
}
