import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { choose } from "@/lib/admin/jobs/select";
import { exportRows } from "@/lib/admin/price-files/export";
import { FORMATS, writePriceFile } from "@/lib/admin/price-files/write";
import { services } from "@/lib/origin/services";
import { download } from "@/lib/platform/http/download";
import { parseInput } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

const query = z.object({ format: z.enum(["csv", "tsv", "xlsx"], "must be csv, tsv or xlsx") });

export const GET = adminApi(async () => {
  const { sql, settings } = services();
  const { format } = parseInput(query, { format: queryParam("format") || "csv" });
  const category = queryParam("category");
  const { where } = await choose(sql, category ? { category } : { all: true });
  const file = writePriceFile(format, exportRows(sql, where), settings.SHOP_TIME_ZONE);
  return download(file, FORMATS[format].type, `prices-${category || "all"}.${format}`);
});
