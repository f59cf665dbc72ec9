import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { transaction } from "@/db/transaction";
import { shipOrder } from "@/lib/admin/orders/fulfil";
import { type NewEvent, recordEvent } from "@/lib/checkout/orders/history";
import { openOrder } from "@/lib/checkout/orders/link";
import { hasTroubledMail, retryMail } from "@/lib/mail/queue";
import { startMailWorker } from "@/lib/mail/worker";
import { createLog } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings";
import { backoff } from "@/lib/platform/worker";
import { eventually } from "../support/eventually";
import { insertOrder } from "../support/orders";
import { startMailServer } from "../support/smtp";
import { startStores } from "../support/stores";

const [{ sql, stop }, smtp] = await Promise.all([startStores(), startMailServer()]);
await sql`UPDATE shop_settings SET name = 'Tiệm <Mây>', languages = '{en,vi}'`;
afterAll(() => Promise.all([stop(), smtp.stop()]));
beforeEach(async () => {
  await sql`TRUNCATE mail`;
  Object.assign(smtp, { received: [], onRecipient() {} });
});

/** Starts an origin's worker, and returns what stops it. */
function startWorker(SMTP_URL = smtp.url): () => Promise<void> {
  const settings = readSettings({ SMTP_URL, MAIL_FROM: "shop@example.com", PUBLIC_URL: "https://shop.example.com" });
  const worker = startMailWorker({ sql, settings, accounts: { linkSecret: "secret" } }, createLog("silent"));
  onTestFinished(worker.stop);
  return worker.stop;
}

async function orderWith(events: NewEvent[], values: Parameters<typeof insertOrder>[1] = {}): Promise<number> {
  const id = await insertOrder(sql, { email: "an@example.com", ...values });
  for (const event of events) await transaction(sql, (tx) => recordEvent(tx, id, event));
  return id;
}

const queue = () => sql`SELECT * FROM mail ORDER BY id`;
const statuses = async () => (await queue()).map(({ status }) => status);
const drained = () => eventually(async () => expect(await statuses()).not.toContain("queued"));
const refusal = (responseCode: number) => Object.assign(new Error("Not today"), { responseCode });
const SHIPPED: NewEvent[] = [{ kind: "shipped" }];

test("an order's mails arrive in turn and in its language, with a link that opens that order alone", async () => {
  const events: NewEvent[] = [
    { kind: "placed" },
    ...SHIPPED,
    { kind: "refunded", amount: 30_000 },
    { kind: "cancelled" },
  ];
  const name = '<a href="//example.org">An</a>\r\nBcc: other@example.org';
  const id = await orderWith(events, {
    locale: "vi",
    name,
    tracking: "VN123",
    shippingMethod: "Post",
    shipping: 5000,
    total: 105_000,
  });
  startWorker();
  await drained();
  const [notice, ...more] = smtp.received.filter(({ to }) => to.join() === "shop@example.com");
  expect([notice.subject, more]).toEqual([`New order ${id} · Tiệm <Mây>`, []]);
  expect(notice.text).toContain(`https://shop.example.com/admin/orders/${id}`);

  const mails = smtp.received.filter((mail) => mail !== notice);
  expect(mails.map(({ to, subject }) => `${to} ${subject.split(" · ")[0]}`)).toEqual([
    `an@example.com Đã xác nhận đơn hàng ${id}`,
    `an@example.com Đơn hàng ${id} đã được gửi đi`,
    `an@example.com Hoàn tiền cho đơn hàng ${id}`,
    `an@example.com Đơn hàng ${id} đã bị hủy`,
  ]);
  const [confirmation, shipped, refunded] = mails;
  expect(confirmation.from).toEqual({ name: "Tiệm <Mây>", address: "shop@example.com" });
  expect(confirmation.text).toMatch(/2 × Nón lá \(Size: M\): 100\.000.*\(Post\): 5\.000.*105\.000.*<a href=/s);
  expect([confirmation.html.match(/<a /g)?.length, confirmation.headers.has("bcc")]).toEqual([1, false]);
  expect(shipped.text).toContain("VN123");
  expect(refunded.text).toContain("30.000");

  const key = confirmation.text.match(
    new RegExp(`https://shop.example.com/don-hang/${id}\\?key=(\\S{43})\n`),
  )?.[1] as string;
  expect(await openOrder(sql, "secret", { owners: [], key }, id)).toMatchObject({ order: { id }, isOwner: false });
  const other = await insertOrder(sql);
  await expect(openOrder(sql, "secret", { owners: [], key }, other)).rejects.toThrow("no order");
  await expect(openOrder(sql, "another", { owners: [], key }, id)).rejects.toThrow("no order");
  await expect(openOrder(sql, "secret", { owners: [], key: "" }, id)).rejects.toThrow("no order");
});

test("three origins send each mail once, and at most 20 of a kind to one mailbox, however it is spelt", async () => {
  for (let n = 0; n < 23; n++) await orderWith(SHIPPED, { email: n % 2 ? `A.n+${n}@example.com` : "an@example.com" });
  await orderWith(SHIPPED, { email: "binh@example.com" });
  await orderWith([{ kind: "cancelled" }]);
  for (const _ of [1, 2, 3]) startWorker();
  await drained();
  expect(await statuses()).toEqual([...Array(20).fill("sent"), ...Array(3).fill("withheld"), "sent", "sent"]);
  expect(smtp.received).toHaveLength(22);
});

test.each([
  ["is down", "ECONNREFUSED"],
  ["refuses the password", "Wrong password"],
  ["asks for a later try", "Not today"],
])("mail waits while the server %s, shows why, and goes out afterwards", async (_, cause) => {
  const stopped = await startMailServer();
  await stopped.stop();
  smtp.onRecipient = () => Promise.reject(refusal(451));
  await orderWith(SHIPPED);
  const stopWorker = startWorker(
    { ECONNREFUSED: stopped.url, "Wrong password": smtp.url.replace("p%40ss", "x") }[cause],
  );
  await eventually(async () =>
    expect(await queue()).toMatchObject([{ status: "queued", error: expect.stringContaining(cause) }]),
  );
  await stopWorker();
  expect(await hasTroubledMail(sql)).toBe(true);

  smtp.onRecipient = () => {};
  await sql`UPDATE mail SET due_at = now()`;
  startWorker();
  await drained();
  expect([await statuses(), smtp.received.length, await hasTroubledMail(sql)]).toEqual([["sent"], 1, false]);
});

test.each([
  "5.7.1 <shop@example.com>: Sender address rejected: not owned by user",
  "Email address is not verified",
  "Relay access denied",
])("mail waits when a server that is given the recipient says: %s", async (words) => {
  smtp.onRecipient = () => Promise.reject(Object.assign(new Error(words), { responseCode: 553 }));
  await orderWith(SHIPPED);
  startWorker();
  await eventually(async () =>
    expect(await queue()).toMatchObject([{ status: "queued", error: expect.stringContaining(words) }]),
  );
});

test("each mail keeps the tracking number that it was queued with", async () => {
  const id = await orderWith([]);
  for (const tracking of ["", "VN1", "VN2"]) await shipOrder(sql, id, tracking, "Admin");
  startWorker();
  await drained();
  expect(smtp.received.map(({ text }) => text.match(/VN\d/)?.[0])).toEqual([undefined, "VN1", "VN2"]);
});

test("a cancellation promises money back only to a card that is being refunded", async () => {
  for (const values of [{ refunded: 100_000 }, { dispute: "open" }, { dispute: "lost" }] as const) {
    await orderWith([{ kind: "cancelled" }], { payment: "card", paidAt: new Date(), ...values });
  }
  startWorker();
  await drained();
  expect(smtp.received.map(({ text }) => text.includes("back to your card")).sort()).toEqual([false, false, true]);
});

test("a server that hangs holds no transaction and no order", async () => {
  let answer: (() => void) | undefined;
  smtp.onRecipient = () => new Promise<void>((resolve) => (answer ??= resolve));
  const id = await orderWith(SHIPPED);
  startWorker();
  await eventually(() => expect(answer).toBeDefined());
  expect(await sql`SELECT FROM pg_stat_activity WHERE state LIKE 'idle in transaction%'`).toHaveLength(0);
  await sql`SELECT FROM orders JOIN mail ON order_id = orders.id WHERE orders.id = ${id} FOR UPDATE NOWAIT`;
  answer?.();
  await drained();
});

test("a refused address fails for good, as does mail that is too old, until the admin sends it again", async () => {
  smtp.onRecipient = () => Promise.reject(refusal(550));
  await orderWith(SHIPPED);
  const late = await orderWith(SHIPPED);
  await sql`UPDATE mail SET queued_at = now() - interval '4 days' WHERE order_id = ${late}`;
  await sql`
    INSERT INTO mail (kind, recipient, locale, token, queued_at)
    VALUES ('resetPassword', 'an@example.com', 'en', 'token', now() - interval '2 hours')`;
  const stopWorker = startWorker();
  await drained();
  await stopWorker();
  const tooLate = { status: "failed", error: "It could not be sent in time.", token: null };
  expect(await queue()).toMatchObject([{ status: "failed", error: expect.stringContaining("550") }, tooLate, tooLate]);

  smtp.onRecipient = () => {};
  for (const { id } of await queue()) await retryMail(sql, id);
  startWorker();
  await drained();
  for (const { id } of await queue()) await retryMail(sql, id);
  expect(await statuses()).toEqual(["sent", "sent", "failed"]);
});

test("mail that was kept for want of a server stays unsent when one is set up", async () => {
  await orderWith(SHIPPED);
  await startWorker("")();
  await orderWith([{ kind: "cancelled" }]);
  startWorker();
  await drained();
  expect([await statuses(), smtp.received.length]).toEqual([["kept", "sent"], 1]);
});

// Only Linux answers on every loopback address.
test.runIf(process.platform === "linux")(
  "a password goes to another host only over TLS, unless the URL says otherwise",
  async () => {
    const plain = await startMailServer(0, "127.0.0.2");
    onTestFinished(plain.stop);
    await orderWith(SHIPPED);
    const stopWorker = startWorker(plain.url);
    await eventually(async () =>
      expect(await queue()).toMatchObject([{ status: "queued", error: expect.stringContaining("STARTTLS") }]),
    );
    await stopWorker();
    expect(plain.received).toEqual([]);

    await sql`UPDATE mail SET due_at = now()`;
    startWorker(`${plain.url}?requireTLS=false`);
    await drained();
    expect(plain.received).toHaveLength(1);
  },
);

test("a mail server needs a sender, who is one address", () => {
  expect(() => readSettings({ SMTP_URL: smtp.url })).toThrow("MAIL_FROM must be set");
  for (const MAIL_FROM of ["Shop", "a@example.com, b@example.com"]) {
    expect(() => readSettings({ MAIL_FROM })).toThrow("MAIL_FROM must be one address");
  }
  expect(readSettings({ MAIL_FROM: "Tiệm <a@localhost>" }).MAIL_FROM).toEqual({ name: "Tiệm", address: "a@localhost" });
});

test("the wait doubles after each try up to its limit, however many tries there have been", async () => {
  const waits = await sql`
    SELECT extract(epoch FROM ${backoff(sql, sql`tries`, 2, 300)} - now())::integer AS seconds
    FROM unnest('{0,1,7,8,5000}'::integer[]) AS tries`;
  expect(waits.map(({ seconds }) => seconds)).toEqual([2, 4, 256, 300, 300]);
});
