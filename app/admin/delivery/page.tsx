import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ZonesForm } from "@/components/admin/delivery/zones-form";
import { COUNTRIES, namedCountries } from "@/lib/checkout/delivery/countries";
import { listZones } from "@/lib/checkout/delivery/zones";

export const metadata: Metadata = { title: "Delivery and tax" };

export default async function DeliveryPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  return <ZonesForm saved={await listZones(sql)} countries={namedCountries(COUNTRIES, "en")} />;
}
