import type { ReactNode } from "react";
import type { Survey } from "../in-shop";
import { inspectorUrl } from "../links";
import { HopBadges } from "./outcome-badge";

/** What a page goes on to request, by kind, with the edge's answer for the first of each. */
export function ResourceList({ resources }: Pick<Survey, "resources">): ReactNode {
  return (
    <section className="panel">
      <h2>What the page goes on to request</h2>
      {resources.map(({ kind, policy, paths, sample }) => (
        <details key={kind} className="inspect-resource">
          <summary>
            <strong>
              {kind} {paths.length > 1 && <span className="muted">× {paths.length}</span>}
            </strong>
            <span>{policy}</span>
            <code>{"error" in sample ? sample.error : sample.headers["cache-control"]}</code>
            <span className="row">
              {"status" in sample && sample.status}
              {"caches" in sample && <HopBadges hops={sample.caches} />}
            </span>
          </summary>
          <ul className="plain small">
            {paths.map((path) => (
              <li key={path}>
                <a href={inspectorUrl(path)}>{path}</a>
              </li>
            ))}
          </ul>
          {"curl" in sample && <pre>{sample.curl}</pre>}
        </details>
      ))}
    </section>
  );
}
