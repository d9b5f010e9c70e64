// With this, the response begins at once and the page streams in later. A skeleton has no text that says so.
export default function Loading() {
  return <div className="h-8 animate-pulse bg-gray-200" />;
}
