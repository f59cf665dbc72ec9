import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { TextPageForm } from "@/components/admin/shop/text-page-form";
import { currentShop } from "@/components/frame/current-shop";

export const metadata: Metadata = { title: "New page" };

export default async function NewTextPage(): Promise<ReactNode> {
  await requireAdmin();
  return (
    <div className="stack">
      <h1>New page</h1>
      <TextPageForm bilingual={currentShop().languages.length > 1} />
    </div>
  );
}
