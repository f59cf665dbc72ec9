"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice, Scripted, useAction } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { Button } from "@/components/admin/controls";
import { pause, usePoll } from "@/components/use-poll";
import { shellQuote } from "@/lib/platform/shell-quote";
import type { Survey } from "../in-shop";
import { inspectorUrl } from "../links";
import { purgeVerdict, type Sighting, showsPurge, watchStep } from "../sightings";
import type { Controls } from "../tour";
import { Answer, RisingAge } from "./answer";
import { HistoryTable } from "./history-table";
import { AdminCurl, PriceChange, SignInHint } from "./price-change";
import { ask, useHistory } from "./use-history";

const PURGE_API = "/api/admin/purge";
/** How long a purge, which is queued, is waited for, and then how long the second one that some edges get. */
const PURGE_MS = 10_000;
const SECOND_PURGE_MS = 2500;

/** The edge's and the origin's answers, and the buttons that ask again. */
export function Inspector({ survey, controls }: { survey: Survey; controls: Controls }): ReactNode {
  const { path, policy, productId, purgeTag } = survey;
  const { isAdmin, publicUrl } = controls;
  const [origin, setOrigin] = useState(survey.origin);
  const [watching, setWatching] = useState(false);
  const { run, busy, error } = useAction();
  const { entries, askEdge } = useHistory(path, survey.edge, watching || busy);
  const [note, setNote] = useState("");
  const [edge] = entries;
  const etag = "headers" in edge.result ? edge.result.headers.etag : undefined;

  async function askBoth(cause: string, held?: string): Promise<void> {
    await askEdge(cause, held);
    setOrigin(await ask("origin", path, held));
  }

  async function purge(): Promise<void> {
    // Age counts whole seconds, so a copy under a second old could not be told from the one that follows it.
    const { result, phase } = await askEdge("Before the purge");
    if (phase === "stale" || ("age" in result && result.age === 0))
      await pause(1000).then(() => askEdge("Before the purge"));
    await callAdmin(PURGE_API, { body: { tags: [purgeTag] } });
    setNote("Purging, and asking the edge what it has…");
    const seen: Sighting[] = [];
    for (let until = Date.now() + PURGE_MS; Date.now() < until; ) {
      await pause(200);
      const sighting = await askEdge("After the purge");
      if (showsPurge(sighting) && !seen.some(showsPurge)) until = Date.now() + SECOND_PURGE_MS;
      seen.push(sighting);
    }
    setNote(purgeVerdict(seen));
  }

  // A watch would take the answers that a purge is waiting for.
  usePoll(watching && !busy ? 1000 : null, async () => {
    const step = watchStep(await askEdge("Watching"), edge.phase === "stale");
    if (step.note) setNote(step.note);
    if (step.done) setWatching(false);
  });

  return (
    <>
      <Scripted busy={false}>
        <div className="row">
          <Button kind="" onClick={() => run(() => askBoth("Repeated"))}>
            Repeat
          </Button>
          <Button kind="" disabled={!etag} onClick={() => run(() => askBoth("Conditional", etag))}>
            Send with If-None-Match
          </Button>
          <Button kind="" disabled={policy !== "page"} onClick={() => setWatching(!watching)}>
            {watching ? "Stop watching" : "Watch it go stale"}
          </Button>
          {isAdmin && purgeTag && (
            <Button kind="danger" onClick={() => run(purge)}>
              Purge {purgeTag}
            </Button>
          )}
        </div>
      </Scripted>
      <ErrorNotice error={error} />
      {note && (
        <p className="notice info" role="status">
          {note}
        </p>
      )}
      <div className="columns inspect-pair">
        <Answer title="From the edge" result={edge.result} />
        <Answer title="From the origin" result={origin} />
      </div>
      <div className="columns inspect-pair">
        <section className="panel stack">
          <h2>The edge's copy</h2>
          <RisingAge of={edge} isPolling={watching} />
          <p className="visually-hidden" role="status">
            {edge.cause}: {edge.phase}
          </p>
          <HistoryTable entries={entries} />
          {watching && (
            <>
              <p className="small muted">The same from a terminal, in the shop's folder:</p>
              <pre>npx cho-pho inspect --watch {shellQuote(publicUrl + path)}</pre>
            </>
          )}
        </section>
        {(productId || purgeTag) && (
          <section className="panel stack">
            <h2>Change something</h2>
            {!isAdmin && <SignInHint next={inspectorUrl(path)}>to purge this page or change a price.</SignInHint>}
            {productId && (
              <PriceChange
                controls={controls}
                around={(change) => change().then(() => askBoth("After the price change"))}
              />
            )}
            {purgeTag && (
              <>
                <p className="small muted">
                  A purge drops every page tagged {purgeTag}. The next request for each is a miss.
                </p>
                <AdminCurl controls={controls} path={PURGE_API} body={{ tags: [purgeTag] }} />
              </>
            )}
          </section>
        )}
      </div>
    </>
  );
}
