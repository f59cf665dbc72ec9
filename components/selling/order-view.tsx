import type { ReactNode } from "react";
import { shopTime } from "@/components/frame/current-shop";
import type { OrderEvent } from "@/lib/checkout/orders/history";
import { addressLines, PROGRESS } from "@/lib/checkout/orders/messages";
import type { Order, OrderLine } from "@/lib/checkout/orders/read";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";
import { ReceiptLines } from "./receipt";
import { Totals } from "./totals";
import "./selling.css";

interface Props {
  locale: Locale;
  order: Order;
}

const TONES = {
  placed: "info",
  shipped: "good",
  cancelled: "bad",
  unpaid: "warn",
  paid: "good",
  refunded: "",
  disputed: "bad",
};

export function OrderStatus({ locale, order: { status, paymentStatus, refunded, shippedAt } }: Props): ReactNode {
  const t = PROGRESS[locale];
  const label = status === "cancelled" && shippedAt ? t.returned : ORDERS[locale].status[status];
  return (
    <>
      <span className={`badge ${TONES[status]}`}>{label}</span>{" "}
      {(status !== "cancelled" || paymentStatus !== "unpaid") && (
        <span className={`badge ${TONES[paymentStatus]}`}>
          {paymentStatus === "paid" && refunded > 0 ? t.partlyRefunded : t.paymentStatus[paymentStatus]}
        </span>
      )}
    </>
  );
}

export function OrderAddress({ locale, order }: Props): ReactNode {
  return (
    <div className="order-address">
      <b>{order.name}</b>
      <p>{addressLines(order, locale).join("\n")}</p>
    </div>
  );
}

interface ViewProps extends Props {
  history: OrderEvent[];
  linkTo(line: Pick<OrderLine, "productId">): string;
  /** Adds the notes of the history, and who did what. */
  forAdmin?: boolean;
  /** What can be done next. It comes straight after the heading. */
  children?: ReactNode;
}

/** An order, for its owner and for the admin. */
export function OrderView(props: ViewProps): ReactNode {
  const { locale, order, linkTo, children } = props;
  const t = PROGRESS[locale];
  return (
    <>
      <div className="row">
        <h1>{ORDERS[locale].order(order.id)}</h1>
        <OrderStatus locale={locale} order={order} />
        <span className="muted">{shopTime(order.placedAt, locale)}</span>
      </div>
      {children}
      <div className="with-side">
        <section className="panel stack">
          <h2>{ORDERS[locale].goods}</h2>
          <ReceiptLines locale={locale} lines={order.lines} linkTo={linkTo} />
          <Totals locale={locale} quote={order} />
          {order.total > 0 && <p className="muted small">{t.payment[order.payment]}</p>}
        </section>
        <div className="stack">
          <section className="panel stack">
            <h2>{CART[locale].delivery}</h2>
            <OrderAddress locale={locale} order={order} />
            {order.email && <p className="small">{order.email}</p>}
            {order.tracking && (
              <p>
                {t.tracking}: <Tracking text={order.tracking} />
              </p>
            )}
          </section>
          <OrderHistory {...props} />
        </div>
      </div>
    </>
  );
}

/** The admin may give the carrier's page in place of a number. */
function Tracking({ text }: { text: string }): ReactNode {
  return /^https?:\/\/\S+$/.test(text) ? <a href={text}>{text}</a> : <b>{text}</b>;
}

function OrderHistory({ locale, history, forAdmin }: ViewProps): ReactNode {
  const t = PROGRESS[locale];
  return (
    <section className="panel stack">
      <h2>{t.history}</h2>
      <ol className="plain stack">
        {history.map(({ kind, at, amount, note, actor }, index) => (
          <li key={index}>
            <p>{amount ? `${t.events[kind]}: ${formatMoney(amount, locale)}` : t.events[kind]}</p>
            <p className="muted small">
              {[shopTime(at, locale), ...(forAdmin ? [actor, note] : [])].filter(Boolean).join(" · ")}
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}
