import type { ReactNode } from "react";
import { MAX_QUERY_LENGTH } from "@/lib/admin/orders/query";
import { PROGRESS } from "@/lib/checkout/orders/messages";
import { PAYMENT_STATUSES } from "@/lib/checkout/orders/read";
import { queryParam } from "@/lib/platform/http/query";
import { ORDERS } from "@/lib/platform/i18n/cart";
import { Options } from "../controls";

const FILTERS = ["q", "status", "paymentStatus", "from", "to"];

/** It shows the filters as they were sent, so that those that were refused can be corrected. */
export function SearchForm(): ReactNode {
  const [q, status, paymentStatus, from, to] = FILTERS.map(queryParam);
  const hint = "Number, name, e-mail or phone";
  const payment = paymentStatus || PAYMENT_STATUSES.find((value) => value === status);
  return (
    // Or Back would show the filters of the next page over this one's orders.
    <form className="row" action="/admin/orders" autoComplete="off">
      <input
        name="q"
        type="search"
        size={30}
        maxLength={MAX_QUERY_LENGTH}
        defaultValue={q}
        placeholder={hint}
        aria-label={hint}
      />
      <select name="status" defaultValue={status} aria-label="Status">
        <Options placeholder="Any status" options={Object.entries(ORDERS.en.status)} />
      </select>
      <select name="paymentStatus" defaultValue={payment} aria-label="Payment">
        <Options placeholder="Any payment" options={Object.entries(PROGRESS.en.paymentStatus)} />
      </select>
      <label>
        From <input name="from" type="date" defaultValue={from} />
      </label>
      <label>
        To <input name="to" type="date" defaultValue={to} />
      </label>
      <button className="button" type="submit">
        Find
      </button>
    </form>
  );
}
