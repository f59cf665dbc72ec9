import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { TextPageList } from "@/components/admin/shop/text-page-list";
import { listTextPages } from "@/lib/admin/shop/text-pages";
import { pathTo } from "@/lib/routes";

export const metadata: Metadata = { title: "Pages" };

export default async function TextPagesPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const pages = await listTextPages(sql);
  return <TextPageList pages={pages.map(({ id, title, slug }) => ({ id, title, path: pathTo("text", "en", slug) }))} />;
}
