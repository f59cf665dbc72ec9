import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { SavedNotice } from "@/components/admin/products/saved-notice";
import { LogoForm } from "@/components/admin/shop/logo-form";
import { SettingsForm } from "@/components/admin/shop/settings-form";
import { readShopSettings } from "@/lib/catalog/shop";
import { queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const settings = await readShopSettings(sql);
  // The list has one name for each zone, which may not be the one that the shop was given.
  const timeZones = [...new Set([...Intl.supportedValuesOf("timeZone"), "UTC", settings.timeZone])].sort();
  return (
    <div className="stack">
      <h1>Settings</h1>
      {queryParam("saved") && <SavedNotice>Saved. Shoppers see it within two seconds.</SavedNotice>}
      <SettingsForm settings={settings} timeZones={timeZones} />
      <LogoForm first={settings.logo} />
    </div>
  );
}
