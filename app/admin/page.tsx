import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { DashboardView } from "@/components/dashboard/dashboard-view";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";
import { WINDOW_MINUTES } from "@/tools/dashboard/limits";
import { readDashboard } from "@/tools/dashboard/read";

export const metadata: Metadata = { title: "Dashboard" };

export default async function DashboardPage(): Promise<ReactNode> {
  await requireAdmin();
  const minutes = WINDOW_MINUTES.find((span) => String(span) === queryParam("minutes")) ?? WINDOW_MINUTES[0];
  return <DashboardView first={await readDashboard(services().sql, minutes)} />;
}
