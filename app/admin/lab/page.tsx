import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ExperimentList } from "@/learn/lab/components/run-lists";
import { listRuns } from "@/learn/lab/runs";

export const metadata: Metadata = { title: "Lab" };

export default async function LabPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  return (
    <div className="stack">
      <h1>Lab</h1>
      <p className="muted">
        Each experiment runs a faulty way beside the shop's own code, on a PostgreSQL and a Redis that it starts for
        itself. It takes under a minute, and touches none of the shop's data.
      </p>
      <ExperimentList runs={await listRuns(sql)} />
    </div>
  );
}
