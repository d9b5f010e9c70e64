// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls sideways must be reachable by keyboard
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, defaultUrlTransform } from "react-markdown";
import remarkGfm from "remark-gfm";

/** A link to an address that a model chose. One with an unsafe scheme is only its text. */
export function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  const safe = defaultUrlTransform(href ?? "");
  if (safe === "" || safe.startsWith("#")) return children;
  return (
    <a href={safe} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

// A reply's headings would otherwise join the outline of the host page.
function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="pilot-heading">{children}</p>;
}

const components: Components = {
  a: Link,
  // Fetching an image would hand its address, and whatever a model put in it, to a stranger.
  img: ({ src, alt }) => <Link href={src as string}>{alt || (src as string)}</Link>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => (
    <div className="pilot-table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
};

// "~5 to ~10" is an estimate, not something struck out.
const plugins: Parameters<typeof ReactMarkdown>[0]["remarkPlugins"] = [
  [remarkGfm, { singleTilde: false }],
];

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="pilot-markdown" dir="auto">
      <ReactMarkdown components={components} remarkPlugins={plugins}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
