import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { categoryOptions } from "@/components/admin/controls";
import { ExportForm } from "@/components/admin/jobs/export-form";
import { JobHistory } from "@/components/admin/jobs/job-history";
import { currentShop } from "@/components/frame/current-shop";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { JOBS_A_PAGE, listJobs } from "@/lib/price-jobs/queries";

export const metadata: Metadata = { title: "Price jobs" };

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
      <JobHistory jobs={jobs} timeZone={currentShop().timeZone} />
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
