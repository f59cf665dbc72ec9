import type { Sql } from "@/db/client";
import type { Mail } from "@/db/schema/mail";
import { readShopSettings } from "@/lib/catalog/shop";
import { totalParts } from "@/lib/checkout/delivery/parts";
import { orderKey } from "@/lib/checkout/orders/link";
import { addressLines, describeLine, PROGRESS } from "@/lib/checkout/orders/messages";
import { type Order, readOrder } from "@/lib/checkout/orders/read";
import { CART } from "@/lib/platform/i18n/cart";
import type { Settings } from "@/lib/platform/settings";
import { offeredLocale } from "@/lib/platform/shop";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { MAIL } from "./messages";

export interface MailSource {
  sql: Sql;
  settings: Pick<Settings, "PUBLIC_URL" | "SMTP_URL" | "MAIL_FROM" | "MAIL_TO">;
  accounts: { linkSecret: string };
}

export interface Letter {
  shopName: string;
  /** It holds nothing that a shopper typed. */
  subject: string;
  /** Plain text, before the link. */
  paragraphs: string[];
  /** Always at `PUBLIC_URL`. Empty once its secret has been erased. */
  link: string;
}

/** Whatever can change about an order, such as its tracking number, is taken from the mail's own row. */
export async function composeMail({ sql, settings, accounts }: MailSource, mail: Mail): Promise<Letter> {
  const { kind, locale, orderId, token } = mail;
  const shop = await readShopSettings(sql);
  const order = orderId === null ? undefined : await readOrder(sql, "everyone", orderId);
  const [subject, opening] = MAIL[locale][kind]({
    id: orderId,
    amount: formatMoney(mail.amount ?? 0, locale),
    byCard: order?.payment === "card",
    isRefunded: order?.paymentStatus === "refunded",
    note: mail.note ?? "",
  });

  async function findPath(): Promise<string> {
    const page = offeredLocale(shop, locale);
    if (kind === "verifyEmail" || kind === "resetPassword") return token ? `${pathTo(kind, page)}?token=${token}` : "";
    if (!order || mail.recipient === null) return `/admin/orders/${orderId}`;
    return `${pathTo("order", page, order.id)}?key=${await orderKey(sql, accounts.linkSecret, order, mail.recipient)}`;
  }
  const path = await findPath();
  return {
    shopName: shop.name,
    subject: `${subject} · ${shop.name}`,
    paragraphs: [opening, ...(order ? details(mail, order) : [])].filter(Boolean),
    link: path && settings.PUBLIC_URL + path,
  };
}

function details({ kind, locale, note }: Mail, order: Order): string[] {
  const t = PROGRESS[locale];
  const goods = order.lines.map(
    (line) => `${describeLine(line, locale)}: ${formatMoney(line.price * line.quantity, locale)}`,
  );
  const destination = [order.name, ...addressLines(order, locale)].join("\n");
  // An origin of an older build queues mail without a note.
  const tracking = note ?? order.tracking;
  if (kind === "shipped") return [tracking && `${t.tracking}: ${tracking}`, destination];
  if (kind !== "confirmation" && kind !== "newOrder") return [];
  const method = order.total > 0 ? ` (${t.payment[order.payment]})` : "";
  const total = [CART[locale].total, formatMoney(order.total, locale) + method];
  return [
    goods.join("\n"),
    [...totalParts(order, locale), total].map((part) => part.join(": ")).join("\n"),
    destination,
  ];
}

/** The two bodies of a mail. They say the same, and the shop's own link is the only one in the HTML. */
export function mailBodies({ paragraphs, link, shopName }: Letter): { text: string; html: string } {
  const asText = (text: string): string =>
    text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`).replaceAll("\n", "<br>");
  const html = [...paragraphs.map(asText), `<a href="${asText(link)}">${asText(link)}</a>`, asText(shopName)];
  return {
    text: `${[...paragraphs, link, shopName].join("\n\n")}\n`,
    html: html.map((paragraph) => `<p>${paragraph}</p>`).join("\n"),
  };
}
