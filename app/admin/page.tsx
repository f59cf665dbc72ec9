import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DashboardView } from "@/components/dashboard/dashboard-view";
import { requireAdmin } from "@/lib/auth/admin";
import { WINDOW_MINUTES } from "@/lib/dashboard/limits";
import { readDashboard } from "@/lib/dashboard/read";
import { queryParam } from "@/lib/http/query";
import { shop } from "@/lib/shop";

export const metadata: Metadata = { title: "Dashboard" };

export default async function DashboardPage(): Promise<ReactNode> {
  await requireAdmin();
  const minutes = WINDOW_MINUTES.find((span) => String(span) === queryParam("minutes")) ?? WINDOW_MINUTES[0];
  return <DashboardView first={await readDashboard(shop().sql, minutes)} />;
}
