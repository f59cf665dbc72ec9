import { adminApi } from "@/app/_handlers/admin";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { removeLogo, setLogo } from "@/lib/admin/shop/logo";
import { readBytes } from "@/lib/platform/http/api";

export const PUT = adminApi(async (request, { write, resizePicture }) => {
  return Response.json(await setLogo(write, await resizePicture(await readBytes(request, MAX_PICTURE_BYTES))));
});

export const DELETE = adminApi(async (_, { write }) => Response.json(await removeLogo(write)));
