import type { ReactNode } from "react";
import type { Note } from "../explain";

export function PlainWords({ notes }: { notes: readonly Note[] }): ReactNode {
  return (
    <dl className="inspect-notes">
      {notes.map(({ header, text, meaning }) => (
        <div key={`${header} ${text}`}>
          <dt>
            <span className="muted">{header}:</span> {text}
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
