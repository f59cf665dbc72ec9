import type { ReactNode } from "react";
import { explainStorage, type Note } from "../explain";
import type { Storage } from "../storage";

export function WhoMayStore({ storage }: { storage: Storage }): ReactNode {
  return (
    <ul className="plain">
      {explainStorage(storage).map(([who, what]) => (
        <li key={who}>
          <strong>{who}</strong> {what}.
        </li>
      ))}
    </ul>
  );
}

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
