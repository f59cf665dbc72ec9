import { loop, type Worker } from "@cho-pho/cache/util";
import { createTransport } from "nodemailer";
import type { Mail } from "@/db/schema/mail";
import type { Log } from "@/lib/platform/log";
import { startWorker } from "@/lib/platform/worker";
import { composeMail, type MailSource, mailBodies } from "./compose";
import { claimMail, keepQueuedMail, LEASE_SECONDS, type Outcome, reasonNotToSend, settleMail } from "./queue";

const POLL_MS = 1000;
const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"];

/** Sends queued mail. No transaction is open meanwhile, so a dead or slow mail server holds up nothing but mail. */
export function startMailWorker(source: MailSource, log: Log): Worker {
  const { sql, settings } = source;
  const { SMTP_URL, MAIL_FROM: sender, MAIL_TO } = settings;
  if (!SMTP_URL || !sender) return loop(log, "mail worker", POLL_MS, () => keepQueuedMail(sql));

  const { name, address } = sender;
  const { password, hostname, searchParams } = new URL(SMTP_URL);
  // Anyone on the way can hide a server's offer of STARTTLS, and would then be sent the password.
  const requireTLS = password !== "" && !THIS_MACHINE.includes(hostname) && searchParams.get("requireTLS") !== "false";
  const transport = createTransport({ url: SMTP_URL, connectionTimeout: 10_000, ...(requireTLS && { requireTLS }) });

  async function send(mail: Mail, signal: AbortSignal): Promise<Outcome> {
    const letter = await composeMail(source, mail);
    await transport.sendMail({
      from: { name: name || letter.shopName, address },
      // As an object, an address is never read as a list of addresses.
      to: { name: "", address: mail.recipient ?? MAIL_TO?.address ?? address },
      subject: letter.subject,
      ...mailBodies(letter),
      // The same on every try, so that a mailbox can drop a second copy.
      messageId: `<${mail.id}.${mail.queuedAt.getTime()}@${new URL(settings.PUBLIC_URL).hostname}>`,
      headers: { "Auto-Submitted": "auto-generated" },
      signal,
    });
    return { status: "sent", error: "" };
  }

  return startWorker(log, {
    name: "mail worker",
    pollMs: POLL_MS,
    concurrency: 4,
    timeoutMs: (LEASE_SECONDS / 2) * 1000,
    // Cutting a send off can deliver it twice.
    graceMs: 3000,
    claim: (count) => claimMail(sql, count),
    async process(mail, signal) {
      const outcome = (await reasonNotToSend(sql, mail)) ?? (await send(mail, signal).catch(failure));
      // The server's words can quote the address, so they go to the admin and not to the log.
      if (outcome.status === "failed" || (outcome.status === "queued" && mail.attempts === 1)) {
        log.warn({ mail: mail.id }, "a mail was not sent: see /admin/mail");
      }
      await settleMail(sql, mail, outcome);
    },
  });
}

/** Enhanced status codes (RFC 3463) for a mailbox that does not exist or takes no mail. */
const BAD_MAILBOX = /\b5\.(1\.([1236]|10)|2\.[12])\b/;
const ABOUT_THE_SHOP = /\b5\.(1\.[78]|7\.\d+)\b|sender|\bfrom\b|relay\w* (access|denied|not)|to relay|auth|verified/i;

/**
 * Only the refusal of the recipient is final. A refused password or sender can be put right while the mail waits, and
 * many servers report one only when they are given the recipient or the message.
 */
function failure({ message, responseCode = 0, command }: Error & { responseCode?: number; command?: string }): Outcome {
  const words = message.replace(/\S+@\S+/g, "");
  const isRecipient = command === "RCPT TO" || (command === "DATA" && BAD_MAILBOX.test(words));
  const isFinal = responseCode >= 500 && isRecipient && !ABOUT_THE_SHOP.test(words);
  return { status: isFinal ? "failed" : "queued", error: message.replaceAll("\0", "").slice(0, 500) || "No answer." };
}
