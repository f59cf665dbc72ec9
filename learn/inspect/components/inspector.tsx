"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice, Scripted, useAction } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { Button } from "@/components/admin/controls";
import { pause, usePoll } from "@/components/use-poll";
import { shellQuote } from "@/lib/platform/shell-quote";
import type { Controls } from "../controls";
import { curlAdminLine } from "../curl";
import type { Survey } from "../in-shop";
import { inspectorUrl } from "../links";
import { watchStep } from "../watch-step";
import { Answer, RisingAge } from "./answer";
import { ask } from "./ask";
import { HistoryTable } from "./history-table";
import { PriceChange, SignInHint } from "./price-change";
import { useHistory } from "./use-history";

export interface InspectorProps {
  survey: Survey;
  controls: Controls;
}

const PURGE_API = "/api/admin/purge";
/** A purge is queued, so the edge is asked a few times until it has landed. */
const PURGE_CHECKS = 15;

/** The edge's and the origin's answers, and the buttons that ask again. */
export function Inspector({ survey, controls }: InspectorProps): ReactNode {
  const { path, policy, productId, purgeTag } = survey;
  const { isAdmin, publicUrl, terminal } = controls;
  const { entries, add } = useHistory(survey.edge);
  const [origin, setOrigin] = useState(survey.origin);
  const [watching, setWatching] = useState(false);
  const [watchNote, setWatchNote] = useState("");
  const { run, error } = useAction();
  const [edge] = entries;
  const etag = "headers" in edge.result ? edge.result.headers.etag : undefined;

  async function askBoth(cause: string, held?: string): Promise<void> {
    add(cause, await ask("edge", path, held));
    setOrigin(await ask("origin", path, held));
  }

  async function purge(): Promise<void> {
    await callAdmin(PURGE_API, { body: { tags: [purgeTag] } });
    for (let check = 0; check < PURGE_CHECKS; check++) {
      await pause(200);
      if (add("After the purge", await ask("edge", path)).phase === "miss") return;
    }
  }

  usePoll(watching ? 1000 : null, async () => {
    const { result, phase } = add("Watching", await ask("edge", path));
    const { done, note } = watchStep(result, phase, edge.phase === "stale");
    if (note || done) setWatchNote(note ?? "");
    if (done) setWatching(false);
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
      <div className="columns inspect-pair">
        <Answer title="From the edge" result={edge.result} />
        <Answer title="From the origin" result={origin} />
      </div>
      <div className="columns inspect-pair">
        <section className="panel stack">
          <h2 className="inspect-heading">The edge's copy</h2>
          <RisingAge key={edge.id} result={edge.result} />
          <p className="visually-hidden" role="status">
            {edge.cause}: {edge.phase}
          </p>
          <HistoryTable entries={entries} />
          {watchNote && (
            <p className="notice info" role="status">
              {watchNote}
            </p>
          )}
          {watching && (
            <>
              <p className="small muted">The same from a terminal, in the shop's folder:</p>
              <pre className="inspect-curl">npx cho-pho inspect --watch {shellQuote(publicUrl + path)}</pre>
            </>
          )}
        </section>
        {(productId || purgeTag) && (
          <section className="panel stack">
            <h2 className="inspect-heading">Change something</h2>
            {!isAdmin && <SignInHint next={inspectorUrl(path)}>to purge this page or change a price.</SignInHint>}
            {productId && (
              <PriceChange
                {...controls}
                productId={productId}
                around={(change) => change().then(() => askBoth("After the price change"))}
              />
            )}
            {purgeTag && (
              <>
                <p className="small muted">A purge drops every page tagged {purgeTag}. The next request is a miss.</p>
                {terminal && (
                  <pre className="inspect-curl">
                    {curlAdminLine(terminal.token, publicUrl + PURGE_API, { tags: [purgeTag] })}
                  </pre>
                )}
              </>
            )}
          </section>
        )}
      </div>
    </>
  );
}
