import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { FetchedPictures } from "@/components/admin/pictures/fetched";
import { readFetchStatus } from "@/lib/admin/pictures/status";
import { services } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Fetched pictures" };

export default async function PicturesPage(): Promise<ReactNode> {
  await requireAdmin();
  return <FetchedPictures initial={await readFetchStatus(services().sql)} />;
}
