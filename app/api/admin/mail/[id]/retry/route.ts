import { adminApiFor } from "@/app/_handlers/admin";
import { readMail, retryMail } from "@/lib/mail/queue";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApiFor("mail", async (request, { id, sql }) => {
  await readMail(sql, id);
  await retryMail(sql, id);
  return reply(request, { next: `/admin/mail?before=${id + 1}` });
});
