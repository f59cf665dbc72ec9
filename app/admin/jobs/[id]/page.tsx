import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ChangesTable } from "@/components/admin/jobs/changes-table";
import { JobView } from "@/components/admin/jobs/job-view";
import { currentShop } from "@/components/frame/current-shop";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { changesOfJob, getJob } from "@/lib/price-jobs/queries";
import { LISTED } from "@/lib/price-jobs/types";

export const metadata: Metadata = { title: "Price job" };

export default async function JobPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const job = await getJob(sql, parseId((await params).id, "job id"));
  const page = parseId(queryParam("page") || "1", "page");
  const changes = await changesOfJob(sql, job.id, LISTED + 1, (page - 1) * LISTED);
  return (
    <JobView initial={job} timeZone={currentShop().timeZone}>
      {changes.length > 0 && (
        <section className="panel stack">
          <h2>Prices</h2>
          <ChangesTable label="Prices" changes={changes.slice(0, LISTED)} timeZone={currentShop().timeZone} />
          {(page > 1 || changes.length > LISTED) && (
            <p className="row">
              {page > 1 && <a href={`?page=${page - 1}`}>Previous prices</a>}
              {changes.length > LISTED && <a href={`?page=${page + 1}`}>More prices</a>}
            </p>
          )}
        </section>
      )}
    </JobView>
  );
}
