import { adminApi } from "@/app/_handlers/admin";
import { readMail, retryMail } from "@/lib/mail/queue";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApi<{ id: string }>(async (request, params) => {
  const { id } = await readMail(services().sql, parseId(params.id, "mail id"));
  await retryMail(services().sql, id);
  return reply(request, { next: `/admin/mail?before=${id + 1}` });
});
