import { adminApi } from "@/app/_handlers/admin";
import { editSettings, settingsEdit } from "@/lib/admin/shop/settings";
import { readShopSettings } from "@/lib/catalog/shop";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async (_, { sql }) => Response.json(await readShopSettings(sql)));

export const PATCH = adminApi(async (request, { write }) =>
  Response.json(await editSettings(write, await readBody(request, settingsEdit))),
);
