import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { SetupSteps } from "@/components/admin/shop/setup-steps";
import { currentShop } from "@/components/frame/current-shop";
import { DashboardView } from "@/learn/dashboard/components/dashboard-view";
import { WINDOW_MINUTES } from "@/learn/dashboard/limits";
import { readDashboard } from "@/learn/dashboard/read";
import { readSetup } from "@/lib/admin/shop/setup";
import { queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Dashboard" };

export default async function DashboardPage(): Promise<ReactNode> {
  const { sql, cards, settings } = await requireAdmin();
  const minutes = WINDOW_MINUTES.find((span) => String(span) === queryParam("minutes")) ?? WINDOW_MINUTES[0];
  const shop = currentShop();
  const setup = await readSetup(sql, shop, { cards: Boolean(cards), mail: Boolean(settings.SMTP_URL) });
  const isSample = shop.theme === "market" && setup.products;
  return (
    <div className="stack">
      {!isSample && <SetupSteps setup={setup} />}
      <DashboardView first={await readDashboard(sql, minutes)} />
    </div>
  );
}
