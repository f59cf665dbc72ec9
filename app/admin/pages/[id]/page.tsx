import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { SavedNotice } from "@/components/admin/products/saved-notice";
import { TextPageForm } from "@/components/admin/shop/text-page-form";
import { currentShop } from "@/components/frame/current-shop";
import { readTextPage } from "@/lib/admin/shop/text-pages";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { pathTo } from "@/lib/routes";

export const metadata: Metadata = { title: "Edit page" };

export default async function EditTextPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const page = await readTextPage(sql, parseId((await params).id, "page id"));
  const { languages } = currentShop();
  // Vietnamese shoppers read a Vietnamese text if there is one, so it must stay in reach when English is off.
  const bilingual = languages.length > 1 || (languages.includes("vi") && Boolean(page.titleVi || page.bodyVi));
  return (
    <div className="stack">
      <div className="row spread">
        <h1>{page.title}</h1>
        <a href={pathTo("text", "en", page.slug)}>See it in the shop</a>
      </div>
      {queryParam("saved") && <SavedNotice>Saved. Shoppers see it within two seconds.</SavedNotice>}
      <TextPageForm page={page} bilingual={bilingual} />
    </div>
  );
}
