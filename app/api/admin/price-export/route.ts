import { adminApi } from "@/app/_handlers/admin";
import { spreadsheet } from "@/app/_handlers/spreadsheet";
import { choose } from "@/lib/admin/jobs/select";
import { exportRows } from "@/lib/admin/price-files/export";
import { writePriceFile } from "@/lib/admin/price-files/write";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";

export const GET = adminApi(async () => {
  const { sql, shop } = services();
  const { timeZone } = await shop.recent();
  const category = queryParam("category");
  const { where } = await choose(sql, category ? { category } : { all: true });
  return spreadsheet(`prices-${category || "all"}`, (format) =>
    writePriceFile(format, exportRows(sql, where), timeZone),
  );
});
