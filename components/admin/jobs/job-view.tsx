"use client";

import { type ReactNode, useState } from "react";
import { formatDateTime, formatNumber } from "@/lib/platform/i18n/format";
import { countOf, describePeriod } from "@/lib/price-jobs/describe";
import type { Job, Serialized } from "@/lib/price-jobs/types";
import { ErrorNotice, Scripted, useAction, useAdminPoll } from "../action";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { CacheEffects, Facts } from "./cache-effects";
import { RemarksPanel } from "./remarks-table";
import { StatusBadge } from "./status-badge";

interface Props {
  initial: Serialized<Job>;
  timeZone: string;
  children: ReactNode;
}

const isUnderWay = ({ status }: Serialized<Job>): boolean => status === "scheduled" || status === "running";

/** An undo or a cancel leads to a page with the opposite button in the same place, where a second click would land. */
function questionBefore(action: "cancel" | "undo", { undoes, status }: Serialized<Job>): string | null {
  if (undoes) return action === "undo" ? `Apply the list prices of job ${undoes} again?` : "Stop this undo partway?";
  return status === "cancelled" ? "Put back the list prices and the sales from before this job?" : null;
}

export function JobView({ initial, timeZone, children }: Props): ReactNode {
  const [job, setJob] = useState(initial);
  const path = `/api/admin/price-jobs/${job.id}`;
  const pauseMs = job.status === "running" ? 200 : 1000;
  const pollError = useAdminPoll<Serialized<Job>>(path, job.canCancel ? pauseMs : null, (latest) =>
    // The table of prices came with the page, and shows what was still to come. Some of that may have been skipped.
    isUnderWay(job) && !isUnderWay(latest) ? location.reload() : setJob(latest),
  );
  const { run, busy, error } = useAction();
  const time = (moment: Date | string): string => formatDateTime(moment, "en", timeZone);
  const linkTo = (id: number): ReactNode => <a href={`/admin/jobs/${id}`}>Job {id}</a>;
  const facts = {
    Created: `${time(job.createdAt)}, by ${job.createdBy}`,
    "Takes effect": !job.endsAt && time(job.startsAt),
    Sale:
      job.endsAt && new Date(job.endsAt) > new Date(job.startsAt) && describePeriod(job.startsAt, job.endsAt, timeZone),
    Stopped: job.cancelledBy && job.finishedAt && `${time(job.finishedAt)}, by ${job.cancelledBy}`,
    Undoes: job.undoes && linkTo(job.undoes),
    "Undone by": job.undoneBy && linkTo(job.undoneBy),
  };

  const undoLabel = `${job.undoes ? "Redo" : "Undo"}${job.partlyUndone ? " the rest" : ""}`;

  function button(action: "cancel" | "undo", label: string): ReactNode {
    async function act(): Promise<void> {
      const question = questionBefore(action, job);
      if (question && !confirm(question)) return;
      const { id } = await callAdmin<Job>(`${path}/${action}`, { method: "POST" });
      if (action === "undo" && job.partlyUndone && id === job.undoneBy) {
        throw new Error(
          "Nothing more was undone: the other prices have been changed since. Undo the later jobs first.",
        );
      }
      location.assign(`/admin/jobs/${id}`);
    }
    return (
      <Button kind="danger" onClick={() => run(act)}>
        {label}
      </Button>
    );
  }

  return (
    <div className="stack">
      <a href="/admin/jobs">← Price jobs</a>
      <h1>{job.description}</h1>
      <section className="panel stack" aria-label="Progress">
        <div className="row spread">
          <p className="row" role="status">
            <StatusBadge job={job} />
            Job {job.id}: {formatNumber(job.done, "en")} of {countOf(job.total, "product")}
          </p>
          <Scripted busy={busy}>
            <div className="row">
              {job.canCancel && button("cancel", job.sale === "live" ? "End the sale now" : "Cancel")}
              {job.canUndo && job.status !== "scheduled" && button("undo", undoLabel)}
            </div>
          </Scripted>
        </div>
        <progress aria-label="Products done" max={job.total || 1} value={job.total ? job.done : 1} />
        <ErrorNotice error={error ?? pollError} />
        {job.error && <p className="notice bad">The database refused a batch: {job.error}</p>}
        <Facts facts={facts} />
      </section>
      <CacheEffects caches={job.caches} />
      <RemarksPanel label="Skipped" remarks={job.skipped} total={job.skippedCount} />
      {children}
    </div>
  );
}
