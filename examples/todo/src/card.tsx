import type { ReactNode } from "react";

interface Props {
  title: string;
  /** The part of the API that this card shows. */
  uses: string;
  children: ReactNode;
}

export function Card({ title, uses, children }: Props) {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <code>{uses}</code>
      </header>
      {children}
    </section>
  );
}
