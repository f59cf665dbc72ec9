import { adminApi } from "@/app/_handlers/admin";
import { editSettings, settingsEdit } from "@/lib/admin/shop/settings";
import { readShopSettings } from "@/lib/catalog/shop";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async () => Response.json(await readShopSettings(services().sql)));

export const PATCH = adminApi(async (request) =>
  Response.json(await editSettings(services().write, await readBody(request, settingsEdit))),
);
