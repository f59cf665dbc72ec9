import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import { formatDateTime, formatNumber } from "@/lib/platform/i18n/format";
import type { Job } from "@/lib/price-jobs/types";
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
  return (
    <div className="panel scroll">
      <table className="table job-history">
        <caption className="visually-hidden">Jobs, newest first</caption>
        <thead>
          <tr>
            <th className="number">Job</th>
            <th>What</th>
            <th>Status</th>
            <th className="number">Products</th>
            <th className="number">Takes effect</th>
            <th className="number">By</th>
          </tr>
        </thead>
        <tbody>
          {jobs.map((job) => (
            <tr key={job.id}>
              <td className="number muted">{job.id}</td>
              <td className="free-text">
                <a href={`/admin/jobs/${job.id}`}>{job.description}</a>
              </td>
              <td>
                <StatusBadge job={job} />
              </td>
              <td className="number">{formatNumber(job.total, "en")}</td>
              <td className="number">{formatDateTime(job.startsAt, "en", timeZone)}</td>
              <td className="number">{job.createdBy}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
