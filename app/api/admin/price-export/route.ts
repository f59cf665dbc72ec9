import { Readable } from "node:stream";
import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { choose } from "@/lib/admin/jobs/select";
import { exportRows } from "@/lib/admin/price-files/export";
import { FORMATS, writePriceFile } from "@/lib/admin/price-files/write";
import { services } from "@/lib/origin/services";
import { parseInput } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

const query = z.object({ format: z.enum(["csv", "tsv", "xlsx"], "must be csv, tsv or xlsx") });

export const GET = adminApi(async () => {
  const { sql, settings } = services();
  const { format } = parseInput(query, { format: queryParam("format") || "csv" });
  const category = queryParam("category");
  const { where } = await choose(sql, category ? { category } : { all: true });
  const file = Readable.from(writePriceFile(format, exportRows(sql, where), settings.SHOP_TIME_ZONE), {
    objectMode: false,
  });
  return new Response(Readable.toWeb(file) as ReadableStream, {
    headers: {
      "Content-Type": FORMATS[format].type,
      "Content-Disposition": `attachment; filename="prices-${category || "all"}.${format}"`,
    },
  });
});
