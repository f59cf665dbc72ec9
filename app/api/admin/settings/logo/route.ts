import { adminApi } from "@/app/_handlers/admin";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { removeLogo, setLogo } from "@/lib/admin/shop/logo";
import { services } from "@/lib/origin/services";
import { readBytes } from "@/lib/platform/http/api";

export const PUT = adminApi(async (request) => {
  const { write, resizePicture } = services();
  return Response.json(await setLogo(write, await resizePicture(await readBytes(request, MAX_PICTURE_BYTES))));
});

export const DELETE = adminApi(async () => Response.json(await removeLogo(services().write)));
