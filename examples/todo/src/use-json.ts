import { useEffect, useState } from "react";

/** The JSON at `url`, read again whenever `version` changes. A failure keeps the last value. */
export function useJson<Value>(url: string, version?: unknown): Value | undefined {
  const [value, setValue] = useState<Value>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `version` is there to repeat the request
  useEffect(() => {
    const request = new AbortController();
    fetch(url, { signal: request.signal })
      .then(async (response) => response.ok && setValue(await response.json()))
      .catch(() => {});
    return () => request.abort();
  }, [url, version]);
  return value;
}
