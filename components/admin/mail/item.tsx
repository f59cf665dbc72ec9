import type { ReactNode } from "react";
import { shopTime } from "@/components/frame/current-shop";
import type { Mail } from "@/db/schema/mail";
import type { Letter } from "@/lib/mail/compose";
import { canRetry } from "@/lib/mail/queue";
import "./mail.css";

const STATUSES: Record<Mail["status"], { label: string; tone: string }> = {
  queued: { label: "Waiting", tone: "info" },
  sent: { label: "Sent", tone: "good" },
  kept: { label: "Kept", tone: "" },
  withheld: { label: "Withheld", tone: "warn" },
  failed: { label: "Failed", tone: "bad" },
};

export function MailItem({ letter, hasServer }: { letter: Mail & Letter; hasServer: boolean }): ReactNode {
  const { id, status, subject, recipient, locale, queuedAt, dueAt, error, paragraphs, link } = letter;
  return (
    <details className="panel mail" open={error !== ""}>
      <summary>
        <span className={`badge ${STATUSES[status].tone}`}>{STATUSES[status].label}</span>{" "}
        <b lang={locale}>{subject}</b>{" "}
        <span className="muted small">{`to ${recipient ?? "the shop"}, ${shopTime(queuedAt, "en")}`}</span>
      </summary>
      <div className="stack">
        {error && (
          <p className="notice warn">
            {error} {status === "queued" && `(The next try is at ${shopTime(dueAt, "en")}.)`}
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
