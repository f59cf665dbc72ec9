import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import { formatDateTime, formatNumber } from "@/lib/platform/i18n/format";
import type { Job } from "@/lib/price-jobs/types";
import { type Column, Table } from "../table";
import { StatusBadge } from "./status-badge";
import "./jobs.css";

export function JobHistory({ jobs, timeZone }: { jobs: Job[]; timeZone: string }): ReactNode {
  if (jobs.length === 0) {
    return (
      <EmptyState title="No price jobs yet">
        <p>Reprice a category, schedule a midnight sale or import a price list. Each has a preview and an undo.</p>
      </EmptyState>
    );
  }
  const columns: Column<Job>[] = [
    ["Job", ({ id }) => id, "number"],
    ["What", ({ id, description }) => <a href={`/admin/jobs/${id}`}>{description}</a>, "free-text"],
    ["Status", (job) => <StatusBadge job={job} />],
    ["Products", ({ total }) => formatNumber(total, "en"), "number"],
    ["Takes effect", ({ startsAt }) => formatDateTime(startsAt, "en", timeZone), "number"],
    ["By", ({ createdBy }) => createdBy, "number"],
  ];
  return <Table label="Jobs, newest first" className="panel job-history" rows={jobs} columns={columns} />;
}
