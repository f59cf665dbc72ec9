import { and, desc, eq, gt, inArray, isNotNull, lt } from "drizzle-orm";
import type { Sql } from "@/db/client";
import { expr, NOW, orm } from "@/db/orm";
import { type Mail, mail } from "@/db/schema/mail";
import { LINK_HOURS } from "@/lib/accounts/mail-links";
import { Problem } from "@/lib/platform/http/problem";
import { backoff, type Leased, lease } from "@/lib/platform/worker";

/** How long a lease lasts. A send is cut off well before that, so no other origin repeats one that is under way. */
export const LEASE_SECONDS = 120;
const KEPT_DAYS = 30;
const A_PAGE = 25;

interface Limits {
  /** After this long it is of no use, and is given up. */
  lifeHours: number;
  /** At most this many of one kind go to one mailbox in `windowHours`, since anyone can type in any address. */
  count: number;
  windowHours: number;
}

/** A link's window is its life, so a stranger who uses up the allowance leaves the owner with links that work. */
function limitsOf({ kind }: Mail): Limits {
  return kind === "verifyEmail" || kind === "resetPassword"
    ? { lifeHours: LINK_HOURS[kind], count: 5, windowHours: LINK_HOURS[kind] }
    : { lifeHours: 72, count: 20, windowHours: 24 };
}

/** Takes mail that is due, for this origin alone. One order's mails to one reader go out in turn. */
export function claimMail(sql: Sql, count: number): Promise<Leased<Mail>[]> {
  return lease(sql, count, {
    table: "mail",
    dueAt: "due_at",
    where: sql`status = 'queued' AND NOT EXISTS (
      SELECT FROM mail WHERE order_id = job.order_id AND recipient = job.recipient AND id < job.id AND status = 'queued'
    )`,
    until: sql`now() + make_interval(secs => ${LEASE_SECONDS})`,
    set: sql`attempts = attempts + 1`,
  });
}

export type Outcome = Pick<Mail, "status" | "error">;

/** Why a claimed mail must not go out, if it must not. */
export async function reasonNotToSend(sql: Sql, claimed: Leased<Mail>): Promise<Outcome | undefined> {
  const { id, kind, recipient, queuedAt, leasedAt, error } = claimed;
  const { lifeHours, count, windowHours } = limitsOf(claimed);
  if (leasedAt.getTime() - queuedAt.getTime() > lifeHours * 3_600_000) {
    return { status: "failed", error: `It could not be sent in time. ${error}`.trim() };
  }
  // Earlier mails count whether or not they have gone yet, so origins that send at once agree on which ones may.
  const earlier = await sql`
    SELECT FROM mail
    WHERE mailbox(recipient) = mailbox(${recipient}) AND kind = ${kind} AND status <> 'withheld' AND id < ${id}
      AND queued_at > ${queuedAt}::timestamptz - make_interval(hours => ${windowHours})
    LIMIT ${count}`;
  if (earlier.count < count) return undefined;
  return { status: "withheld", error: `This address has had ${count} such mails within ${windowHours} h.` };
}

/** Ends a try. A mail that stays queued waits twice as long each time, up to five minutes. */
export async function settleMail(sql: Sql, { id, attempts }: Mail, { status, error }: Outcome): Promise<void> {
  const next = status === "queued" ? sql`due_at = ${backoff(sql, attempts - 1, 2, 300)}` : sql`token = NULL`;
  await sql`UPDATE mail SET status = ${status}, error = ${error}, ${next} WHERE id = ${id} AND status = 'queued'`;
}

/** For a shop without a mail server. Setting one up later then sends nothing that is out of date. */
export async function keepQueuedMail(sql: Sql): Promise<void> {
  await orm(sql).update(mail).set({ status: "kept" }).where(eq(mail.status, "queued"));
}

/** A link is not sent late: its shopper asks for a new one. */
export function canRetry({ status, orderId }: Mail): boolean {
  return orderId !== null && (status === "failed" || status === "kept");
}

/** Queues an order's mail again if it has failed or was kept. Any other mail stays as it is. */
export async function retryMail(sql: Sql, id: number): Promise<void> {
  await orm(sql)
    .update(mail)
    .set({ status: "queued", queuedAt: NOW, dueAt: NOW, attempts: 0, error: "" })
    .where(and(eq(mail.id, id), isNotNull(mail.orderId), inArray(mail.status, ["failed", "kept"])));
}

export async function deleteOldMail(sql: Sql): Promise<void> {
  await orm(sql)
    .delete(mail)
    .where(lt(mail.queuedAt, expr`now() - make_interval(days => ${KEPT_DAYS})`));
}

export async function readMail(sql: Sql, id: number): Promise<Mail> {
  const [found] = await orm(sql).select().from(mail).where(eq(mail.id, id));
  if (!found) throw new Problem(404, `There is no mail ${id}. Mail is deleted after ${KEPT_DAYS} days.`);
  return found;
}

interface MailFilter {
  before?: number;
  orderId?: number;
  /** Only mail that has failed, or is waiting after a failed try. */
  troubled?: boolean;
}

/** Newest first. */
export async function listMail(
  sql: Sql,
  { before, orderId, troubled }: MailFilter,
): Promise<{ mails: Mail[]; next: number | null }> {
  const where = and(
    before ? lt(mail.id, before) : undefined,
    orderId ? eq(mail.orderId, orderId) : undefined,
    troubled ? TROUBLED : undefined,
  );
  const found = await orm(sql)
    .select()
    .from(mail)
    .where(where)
    .orderBy(desc(mail.id))
    .limit(A_PAGE + 1);
  return { mails: found.slice(0, A_PAGE), next: (found[A_PAGE] && found[A_PAGE - 1]?.id) ?? null };
}

/** Whether any mail of the last three days has failed, or is waiting after a failed try. */
export async function hasTroubledMail(sql: Sql): Promise<boolean> {
  const recent = and(TROUBLED, gt(mail.dueAt, expr`now() - interval '3 days'`));
  return (await orm(sql).select({ id: mail.id }).from(mail).where(recent).limit(1)).length > 0;
}

/** Spelled as in the index `mail_in_trouble`, so that PostgreSQL can use that. */
const TROUBLED = expr`error <> '' AND status IN ('queued', 'failed')`;
