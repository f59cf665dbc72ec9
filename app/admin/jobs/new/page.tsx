import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { categoryOptions } from "@/components/admin/controls";
import { NewJob } from "@/components/admin/jobs/new-job";
import { currentShop } from "@/components/frame/current-shop";
import { queryParam } from "@/lib/platform/http/query";
import { listOptions } from "@/lib/price-jobs/options";

export const metadata: Metadata = { title: "New price job" };

export default async function NewJobPage(): Promise<ReactNode> {
  const { catalog, sql } = await requireAdmin();
  const categories = await catalog.categories("en");
  const skus = queryParam("skus");
  return (
    <div className="stack">
      <a href="/admin/jobs">← Price jobs</a>
      <h1>New price job</h1>
      <NewJob
        categories={categoryOptions(categories)}
        options={await listOptions(sql)}
        initial={{ by: skus ? "skus" : queryParam("by") === "file" ? "file" : "category", skus }}
        timeZone={currentShop().timeZone}
      />
    </div>
  );
}
