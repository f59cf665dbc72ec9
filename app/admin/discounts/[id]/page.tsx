import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { DiscountForm } from "@/components/admin/discounts/form";
import { DiscountSummary } from "@/components/admin/discounts/list";
import { SavedNotice } from "@/components/admin/products/saved-notice";
import { currentShop } from "@/components/frame/current-shop";
import { listCategories } from "@/lib/admin/categories/read";
import { readDiscount } from "@/lib/admin/discounts/read";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { pathTo } from "@/lib/routes";

export const metadata: Metadata = { title: "Discount" };

export default async function DiscountPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql, settings } = await requireAdmin();
  const { id } = await params;
  const discount = id === "new" ? undefined : await readDiscount(sql, parseId(id, "discount id"));
  const categories = (await listCategories(sql)).map(({ slug, name }) => ({ slug, name }));
  const { languages, timeZone } = currentShop();
  const linksTo = (code: string): string[] =>
    languages.map((locale) => settings.PUBLIC_URL + pathTo("discount", locale, encodeURIComponent(code)));
  return (
    <div className="stack">
      <h1>{discount?.code ?? "New discount"}</h1>
      {queryParam("saved") && <SavedNotice>Saved.</SavedNotice>}
      {discount && <DiscountSummary discount={discount} links={linksTo(discount.code)} />}
      <DiscountForm discount={discount} categories={categories} timeZone={timeZone} />
    </div>
  );
}
