import type { ReactNode } from "react";
import { formatNumber } from "@/lib/platform/i18n/format";
import "./jobs.css";

interface Props {
  label: string;
  head: ReactNode;
  /** How many there are, if `children` are only the first. */
  total?: number;
  children: ReactNode[];
}

/** A long table in a box that scrolls. */
export function Rows({ label, head, total = 0, children }: Props): ReactNode {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section className="scroll job-rows" aria-label={label} tabIndex={0}>
        <table className="table">
          <thead>
            <tr>{head}</tr>
          </thead>
          <tbody>{children}</tbody>
        </table>
      </section>
      {total > children.length && (
        <p className="muted small">
          The first {children.length} of {formatNumber(total, "en")}.
        </p>
      )}
    </>
  );
}
