import type { ReactNode } from "react";

interface Props {
  title: string;
  /** 1 when this is all that the page holds. */
  level?: 1 | 2;
  children: ReactNode;
}

/** An empty bag, or in the market a basket under a conical hat, above what there is to say and do. */
export function EmptyState({ title, level = 2, children }: Props): ReactNode {
  const Heading = `h${level}` as const;
  return (
    <div className="empty">
      <svg className="plain-drawing" width="72" height="72" viewBox="0 0 24 24" aria-hidden="true">
        <path d="M5.5 8h13l1 13h-15zM9 11V6a3 3 0 0 1 6 0v5" fill="none" stroke="var(--line-strong)" strokeWidth=".8" />
      </svg>
      <svg className="market-drawing" width="176" height="132" viewBox="0 0 160 120" aria-hidden="true">
        <ellipse cx="80" cy="111" rx="66" ry="7" fill="var(--sunken)" />
        <path d="M26 66h96c-2 26-12 44-28 44H54c-16 0-26-18-28-44z" fill="#c98a3c" />
        <path d="M29 81h90M35 96h78M46 66l10 44m9-44 3 44m15-44-3 44m22-44-10 44" stroke="#96601f" strokeWidth="2" />
        <path d="M25 66h98" stroke="#96601f" strokeWidth="7" strokeLinecap="round" />
        <path d="M112 12 148 78C118 80 70 62 46 44z" fill="#f0d08a" />
        <path d="M92 22q14 11 31 10M75 30q26 20 57 19M59 38q36 26 82 27" fill="none" stroke="#d2a552" strokeWidth="2" />
        <path d="M128 78c8 22-12 30-19-4" fill="none" stroke="var(--lacquer)" strokeWidth="3" />
      </svg>
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}
