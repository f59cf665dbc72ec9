import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { categoryOptions } from "@/components/admin/controls";
import { ExportForm } from "@/components/admin/jobs/export-form";
import { StatusBadge } from "@/components/admin/jobs/status-badge";
import { type Column, Table } from "@/components/admin/table";
import { EmptyState } from "@/components/empty-state";
import { shopTime } from "@/components/frame/current-shop";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { formatNumber } from "@/lib/platform/i18n/format";
import { JOBS_A_PAGE, listJobs } from "@/lib/price-jobs/queries";
import type { Job } from "@/lib/price-jobs/types";

export const metadata: Metadata = { title: "Price jobs" };

const COLUMNS: Column<Job>[] = [
  ["Job", ({ id }) => id, "number"],
  ["What", ({ id, description }) => <a href={`/admin/jobs/${id}`}>{description}</a>, "free-text"],
  ["Status", (job) => <StatusBadge job={job} />],
  ["Products", ({ total }) => formatNumber(total, "en"), "number"],
  ["Takes effect", ({ startsAt }) => shopTime(startsAt, "en"), "number"],
  ["By", ({ createdBy }) => createdBy, "number"],
];

export default async function JobsPage(): Promise<ReactNode> {
  const { sql, catalog } = await requireAdmin();
  const before = queryParam("before");
  const jobs = await listJobs(sql, before ? parseId(before, "job id") : null);
  const categories = await catalog.categories("en");
  const oldest = jobs[JOBS_A_PAGE - 1];
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Price jobs</h1>
        <div className="row">
          <a className="button" href="/admin/jobs/new?by=file">
            Import a file
          </a>
          <a className="button primary" href="/admin/jobs/new">
            New price job
          </a>
        </div>
      </div>
      {jobs.length > 0 ? (
        <Table label="Jobs, newest first" className="panel job-history" rows={jobs} columns={COLUMNS} />
      ) : (
        <EmptyState title="No price jobs yet">
          <p>Reprice a category, schedule a midnight sale or import a price list. Each has a preview and an undo.</p>
        </EmptyState>
      )}
      {(before || oldest) && (
        <nav className="row spread" aria-label="Pages">
          {before && <a href="/admin/jobs">Newest jobs</a>}
          {oldest && <a href={`/admin/jobs?before=${oldest.id}`}>Older jobs</a>}
        </nav>
      )}
      <ExportForm categories={categoryOptions(categories)} />
    </div>
  );
}
