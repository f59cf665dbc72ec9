import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import type { Mail } from "@/db/schema/mail";
import type { Letter } from "@/lib/mail/compose";
import { canRetry } from "@/lib/mail/queue";
import { formatDateTime } from "@/lib/platform/i18n/format";
import "./mail.css";

const STATUSES: Record<Mail["status"], { label: string; tone: string }> = {
  queued: { label: "Waiting", tone: "info" },
  sent: { label: "Sent", tone: "good" },
  kept: { label: "Kept", tone: "" },
  withheld: { label: "Withheld", tone: "warn" },
  failed: { label: "Failed", tone: "bad" },
};

interface Options {
  hasServer: boolean;
  timeZone: string;
}

interface Props extends Options {
  letters: (Mail & Letter)[];
  filter: { order: string; show: string };
  next: number | null;
}

export function MailList({ letters, filter, next, ...options }: Props): ReactNode {
  return (
    <div className="stack">
      <div className="row spread">
        <h1>{filter.order ? `Mail about order ${filter.order}` : filter.show ? "Failing mail" : "Mail"}</h1>
        {filter.order || filter.show ? (
          <a href="/admin/mail">All mail</a>
        ) : (
          <a href="/admin/mail?show=failing">Only failing mail</a>
        )}
      </div>
      {!options.hasServer && (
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
        <MailItem key={letter.id} letter={letter} {...options} />
      ))}
      {next && <a href={`/admin/mail?${new URLSearchParams({ ...filter, before: `${next}` })}`}>Older mail</a>}
    </div>
  );
}

function MailItem({ letter, hasServer, timeZone }: Options & { letter: Mail & Letter }): ReactNode {
  const { id, status, subject, recipient, locale, queuedAt, dueAt, error, paragraphs, link } = letter;
  return (
    <details className="panel mail" open={error !== ""}>
      <summary>
        <span className={`badge ${STATUSES[status].tone}`}>{STATUSES[status].label}</span>{" "}
        <b lang={locale}>{subject}</b>{" "}
        <span className="muted small">
          {`to ${recipient ?? "the shop"}, ${formatDateTime(queuedAt, "en", timeZone)}`}
        </span>
      </summary>
      <div className="stack">
        {error && (
          <p className="notice warn">
            {error} {status === "queued" && `(The next try is at ${formatDateTime(dueAt, "en", timeZone)}.)`}
          </p>
        )}
        <p lang={locale}>{paragraphs.join("\n\n")}</p>
        {link && <a href={link}>{link}</a>}
        {hasServer && canRetry(letter) && (
          <form method="post" action={`/api/admin/mail/${id}/retry`}>
            <button className="button small" type="submit">
              Send now
            </button>
          </form>
        )}
      </div>
    </details>
  );
}
