import { formatNumber } from "@/lib/platform/i18n/format";
import type { ImportPreview } from "./types";

/** “3 new, 1 updated, 20 unchanged”. */
export function describeCounts({
  created,
  updated,
  unchanged,
}: Pick<ImportPreview, "created" | "updated" | "unchanged">): string {
  return `${formatNumber(created, "en")} new, ${formatNumber(updated, "en")} updated, ${formatNumber(unchanged, "en")} unchanged`;
}

export const REMARK_TITLES = {
  skipped: "Skipped, archived or adjusted",
  clashes: "Changed both in the file and in the shop",
  stale: "Changed only in the shop, and kept",
  kept: "Not undone",
};
