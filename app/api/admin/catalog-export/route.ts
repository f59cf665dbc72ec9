import { adminApi } from "@/app/_handlers/admin";
import { exportCatalog } from "@/lib/admin/imports/export";
import { FORMATS } from "@/lib/admin/price-files/write";
import { services } from "@/lib/origin/services";
import { download } from "@/lib/platform/http/download";

export const GET = adminApi(async () => {
  const { sql, settings } = services();
  return download(exportCatalog(sql, settings.PUBLIC_URL), FORMATS.csv.type, "products_export.csv");
});
