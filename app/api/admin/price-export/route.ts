import { adminApi } from "@/app/_handlers/admin";
import { spreadsheet } from "@/app/_handlers/spreadsheet";
import { queryParam } from "@/lib/platform/http/query";
import { exportRows } from "@/lib/price-jobs/files/export";
import { writePriceFile } from "@/lib/price-jobs/files/write";
import { choose } from "@/lib/price-jobs/select";

export const GET = adminApi(async (_, { sql, shop }) => {
  const { timeZone } = await shop.recent();
  const category = queryParam("category");
  const { where } = await choose(sql, category ? { category } : { all: true });
  return spreadsheet(`prices-${category || "all"}`, (format) =>
    writePriceFile(format, exportRows(sql, where), timeZone),
  );
});
