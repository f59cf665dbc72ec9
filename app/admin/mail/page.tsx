import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { MailList } from "@/components/admin/mail/list";
import { currentShop } from "@/components/frame/current-shop";
import { composeMail } from "@/lib/mail/compose";
import { listMail } from "@/lib/mail/queue";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { beforeParam, queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Mail" };

export default async function MailPage(): Promise<ReactNode> {
  await requireAdmin();
  const { sql, settings } = services();
  const [order, show] = [queryParam("order"), queryParam("show")];
  const { mails, next } = await listMail(sql, {
    before: beforeParam(),
    orderId: order ? parseId(order, "order id") : undefined,
    troubled: show === "failing",
  });
  const letters = [];
  for (const mail of mails) letters.push({ ...mail, ...(await composeMail(services(), mail)) });
  return (
    <MailList
      letters={letters}
      filter={{ order, show }}
      next={next}
      hasServer={Boolean(settings.SMTP_URL)}
      timeZone={currentShop().timeZone}
    />
  );
}
