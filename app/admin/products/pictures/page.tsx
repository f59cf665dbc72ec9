import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { FetchedPictures } from "@/components/admin/pictures/fetched";
import { readFetchStatus } from "@/lib/admin/pictures/status";

export const metadata: Metadata = { title: "Fetched pictures" };

export default async function PicturesPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  return <FetchedPictures initial={await readFetchStatus(sql)} />;
}
