import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { MailItem } from "@/components/admin/mail/item";
import { EmptyState } from "@/components/empty-state";
import { composeMail } from "@/lib/mail/compose";
import { listMail } from "@/lib/mail/queue";
import { parseId } from "@/lib/platform/http/parse";
import { beforeParam, queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Mail" };

export default async function MailPage(): Promise<ReactNode> {
  const services = await requireAdmin();
  const [order, show] = [queryParam("order"), queryParam("show")];
  const { mails, next } = await listMail(services.sql, {
    before: beforeParam(),
    orderId: order ? parseId(order, "order id") : undefined,
    troubled: show === "failing",
  });
  const letters = [];
  for (const mail of mails) letters.push({ ...mail, ...(await composeMail(services, mail)) });
  const hasServer = Boolean(services.settings.SMTP_URL);
  return (
    <div className="stack">
      <div className="row spread">
        <h1>{order ? `Mail about order ${order}` : show ? "Failing mail" : "Mail"}</h1>
        {order || show ? <a href="/admin/mail">All mail</a> : <a href="/admin/mail?show=failing">Only failing mail</a>}
      </div>
      {!hasServer && (
        <p className="notice info">
          No mail is sent, because <code>SMTP_URL</code> and <code>MAIL_FROM</code> are not set. It is kept here
          instead.
        </p>
      )}
      {letters.length === 0 && (
        <EmptyState title="No mail">
          <p>Mail to shoppers and notices to the shop appear here.</p>
        </EmptyState>
      )}
      {letters.map((letter) => (
        <MailItem key={letter.id} letter={letter} hasServer={hasServer} />
      ))}
      {next && <a href={`/admin/mail?${new URLSearchParams({ order, show, before: `${next}` })}`}>Older mail</a>}
    </div>
  );
}
