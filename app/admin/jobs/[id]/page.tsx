import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ChangesTable } from "@/components/admin/jobs/changes-table";
import { JobView } from "@/components/admin/jobs/job-view";
import { currentShop } from "@/components/frame/current-shop";
import { changesOfJob, getJob } from "@/lib/admin/jobs/queries";
import { SHOWN } from "@/lib/admin/jobs/types";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const metadata: Metadata = { title: "Price job" };

export default async function JobPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await requireAdmin();
  const { sql } = services();
  const job = await getJob(sql, parseId((await params).id, "job id"));
  const changes = await changesOfJob(sql, job.id, SHOWN);
  return (
    <JobView initial={job} timeZone={currentShop().timeZone}>
      {changes.length > 0 && (
        <section className="panel stack">
          <h2>Prices</h2>
          <ChangesTable label="Prices" changes={changes} total={job.total} timeZone={currentShop().timeZone} />
        </section>
      )}
    </JobView>
  );
}
