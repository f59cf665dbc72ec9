import { adminApi } from "@/app/_handlers/admin";
import { exportCatalog } from "@/lib/import/export";
import { download } from "@/lib/platform/http/download";
import { CONTENT_TYPES } from "@/lib/spreadsheets/write";

export const GET = adminApi(async (_, { sql, settings }) =>
  download(exportCatalog(sql, settings.PUBLIC_URL), CONTENT_TYPES.csv, "products_export.csv"),
);
