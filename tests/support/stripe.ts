import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Stripe from "stripe";

export type Session = Pick<
  Stripe.Checkout.Session,
  | "id"
  | "object"
  | "url"
  | "status"
  | "payment_status"
  | "amount_total"
  | "currency"
  | "client_reference_id"
  | "metadata"
  | "success_url"
  | "cancel_url"
> & { payment_intent: string | null };

export type Refund = Pick<Stripe.Refund, "id" | "object" | "amount" | "status" | "metadata" | "failure_reason"> & {
  payment_intent: string;
};

export type Dispute = Pick<Stripe.Dispute, "id" | "object" | "status"> & { payment_intent: string };

export interface StripeEvent {
  id: string;
  object: "event";
  type: Stripe.Event["type"];
  data: { object: Session | Refund | Dispute };
}

type Answer = [status: number, body: object];

/**
 * An error to answer with instead of acting, or `drop`, which acts and then cuts the connection. A 500 is saved under
 * the request's idempotency key, and `crash` is a 500 that comes after acting.
 */
export type Trouble = Answer | "drop" | "crash" | undefined;

const SECRET_KEY = "sk_test_stand_in";
const WEBHOOK_SECRET = "whsec_stand_in";

/** Those of Stripe's parameters that the stand-in understands. Like Stripe, it refuses any other. */
const PARAMETERS: Record<string, string[]> = {
  "POST /v1/checkout/sessions": [
    "mode",
    "line_items",
    "adaptive_pricing",
    "managed_payments",
    "allowed_payment_method_types",
    "client_reference_id",
    "metadata",
    "payment_intent_data",
    "customer_email",
    "locale",
    "expires_at",
    "success_url",
    "cancel_url",
  ] satisfies (keyof Stripe.Checkout.SessionCreateParams)[],
  "POST /v1/refunds": ["payment_intent", "amount", "metadata"] satisfies (keyof Stripe.RefundCreateParams)[],
};

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll("-", "")}`;

export function stripeError(status: number, message: string, code?: string): Answer {
  return [status, { error: { type: status >= 500 ? "api_error" : "invalid_request_error", message, code } }];
}

/** The part of Stripe that the shop uses, on loopback: Checkout Sessions, their payment page, refunds and signed events. */
export class StripeStandIn {
  readonly sessions = new Map<string, Session>();
  readonly refunds: Refund[] = [];
  readonly disputes: Dispute[] = [];
  readonly events: StripeEvent[] = [];
  /** Answers by idempotency key. Stripe forgets them after a day. */
  readonly keys = new Map<string, { request: string; answer: Answer }>();
  /** Runs before each API call, such as `POST /v1/refunds`, and may hold it up or spoil it. */
  before: (call: string) => Trouble | Promise<Trouble> = () => undefined;
  /** Whether the account has Managed Payments on by default. */
  managedPayments = true;
  /** Where events are posted. Without it they are only kept. */
  webhookUrl?: string;
  /** After how many milliseconds to post each copy of an event. An empty list loses it. */
  deliveries: (event: StripeEvent) => number[] = () => [0];
  #server = createServer((request, response) => void this.#serve(request, response).catch(() => response.destroy()));

  static async start(): Promise<StripeStandIn> {
    const standIn = new StripeStandIn();
    await once(standIn.#server.listen(0, "127.0.0.1"), "listening");
    return standIn;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The settings that point a shop here. */
  get env(): Record<string, string> {
    return { STRIPE_API_URL: this.url, STRIPE_SECRET_KEY: SECRET_KEY, STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET };
  }

  stop(): void {
    this.webhookUrl = undefined;
    this.#server.close().closeAllConnections();
  }

  /** The session whose payment page this is. */
  sessionAt(url: string | undefined): Session {
    const session = this.sessions.get(String(url?.split("/").at(-1)));
    if (!session) throw new Error(`There is no payment page at ${url}`);
    return session;
  }

  /** What a shopper does on the payment page. It returns false if the session can no longer be paid. */
  pay(session: Session, payment_status: Session["payment_status"] = "paid"): boolean {
    return this.#end(session, "checkout.session.completed", {
      status: "complete",
      payment_status,
      payment_intent: newId("pi"),
    });
  }

  expire(session: Session): boolean {
    return this.#end(session, "checkout.session.expired", { status: "expired" });
  }

  /** What a cardholder's bank does. */
  dispute({ payment_intent }: Session): Dispute {
    const dispute: Dispute = {
      id: newId("du"),
      object: "dispute",
      status: "needs_response",
      payment_intent: String(payment_intent),
    };
    this.disputes.push(dispute);
    this.emit("charge.dispute.created", dispute);
    return dispute;
  }

  /** What the shop has kept of a session's money. */
  kept({ payment_status, payment_intent, amount_total }: Session): number {
    return this.refunds
      .filter((refund) => refund.payment_intent === payment_intent && refund.status !== "failed")
      .reduce((left, { amount }) => left - amount, payment_status === "paid" ? Number(amount_total) : 0);
  }

  emit(type: StripeEvent["type"], object: Session | Refund | Dispute): StripeEvent {
    const event: StripeEvent = { id: newId("evt"), object: "event", type, data: { object: structuredClone(object) } };
    this.events.push(event);
    if (this.webhookUrl) for (const delayMs of this.deliveries(event)) void this.#post(event, delayMs);
    return event;
  }

  sign(event: StripeEvent, options: { secret?: string; timestamp?: number } = {}): [body: string, signature: string] {
    const payload = JSON.stringify(event, null, 2);
    return [payload, Stripe.webhooks.generateTestHeaderString({ payload, secret: WEBHOOK_SECRET, ...options })];
  }

  #end(session: Session, type: StripeEvent["type"], change: Partial<Session>): boolean {
    if (session.status !== "open") return false;
    this.emit(type, Object.assign(session, change, { url: null }));
    return true;
  }

  /** Like Stripe, it posts an event until it gets a 2xx. */
  async #post(event: StripeEvent, delayMs: number): Promise<void> {
    await sleep(delayMs);
    if (!this.webhookUrl) return;
    const [body, signature] = this.sign(event);
    const headers = { "content-type": "application/json", "stripe-signature": signature };
    const isTaken = await fetch(this.webhookUrl, { method: "POST", body, headers })
      .then((response) => response.text().then(() => response.ok))
      .catch(() => false);
    if (!isTaken) await this.#post(event, 500);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname, search } = new URL(String(request.url), this.url);
    const body = (await text(request)) || search;
    if (!pathname.startsWith("/v1/")) return this.#servePage(request, response, pathname);

    const call = `${request.method} ${pathname}`;
    const trouble = await this.before(call);
    const [status, json] =
      Array.isArray(trouble) && trouble[0] !== 500 ? trouble : this.#answerOnce(request, call, body, trouble);
    if (trouble === "drop") return response.destroy();
    const retry = status === 500 && { "stripe-should-retry": "false" };
    return response.writeHead(status, { "content-type": "application/json", ...retry }).end(JSON.stringify(json));
  }

  #servePage({ method }: IncomingMessage, response: ServerResponse, path: string): unknown {
    if (!path.startsWith("/pay/")) return response.writeHead(204).end();
    const session = this.sessionAt(path);
    if (method === "POST" && this.pay(session)) {
      return response.writeHead(303, { location: String(session.success_url) }).end();
    }
    const form = `<form method="post"><button>Pay</button></form><a href="${session.cancel_url}">Back to the shop</a>`;
    const page = `<h1>${session.amount_total} ${session.currency}</h1>${session.status === "open" ? form : "This page has closed."}`;
    return response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end(page);
  }

  #answerOnce({ headers }: IncomingMessage, call: string, body: string, trouble: Trouble): Answer {
    if (headers.authorization !== `Bearer ${SECRET_KEY}`) return stripeError(401, "Invalid API key.");
    const key = String(headers["idempotency-key"] ?? randomUUID());
    const request = `${call} ${body}`;
    const params = new URLSearchParams(body);
    const unknown = [...params.keys()].find((name) => PARAMETERS[call]?.includes(name.replace(/\[.*/, "")) === false);
    if (unknown) return stripeError(400, `Unknown parameter: ${unknown}`, "parameter_unknown");
    const act = (): Answer => {
      const answer = Array.isArray(trouble) ? trouble : structuredClone(this.#answer(call, params));
      return trouble === "crash" ? stripeError(500, "Something went wrong.") : answer;
    };
    const saved = this.keys.get(key) ?? { request, answer: act() };
    this.keys.set(key, saved);
    if (saved.request === request) return saved.answer;
    return [400, { error: { type: "idempotency_error", message: "This key was used with other parameters." } }];
  }

  #answer(call: string, params: URLSearchParams): Answer {
    if (call === "POST /v1/checkout/sessions") return this.#createSession(params);
    if (call === "POST /v1/refunds") return this.#createRefund(params);
    if (call === "GET /v1/disputes") return [200, { object: "list", data: this.disputes, has_more: false }];
    if (call === "GET /v1/refunds") {
      const data = this.refunds.filter((refund) => refund.payment_intent === params.get("payment_intent"));
      return [200, { object: "list", data, has_more: false }];
    }
    const id = String(/(cs|re)_\w+/.exec(call)?.[0]);
    const found = this.sessions.get(id) ?? this.refunds.find((refund) => refund.id === id);
    if (!found) return stripeError(404, `No such object: ${id}`, "resource_missing");
    const isRefused = call.endsWith("/expire") && !this.expire(found as Session);
    return isRefused ? stripeError(400, "Only an open Checkout Session can be expired.") : [200, found];
  }

  #createSession(params: URLSearchParams): Answer {
    const minutes = (Number(params.get("expires_at")) - Date.now() / 1000) / 60;
    if (minutes < 30 || minutes > 24 * 60) return stripeError(400, "expires_at must be 30 minutes to 24 hours away.");
    const item = (name: string): string | null => params.get(`line_items[0]${name}`);
    const amount = item("[price_data][unit_amount]") ?? "";
    if (this.managedPayments && params.get("managed_payments[enabled]") !== "false")
      return stripeError(400, "Managed Payments is on by default.");
    if (!/^[^@\s]+@[^@\s]+\.[^@\s]+$/.test(params.get("customer_email") ?? "a@b.c")) {
      return stripeError(400, "Invalid email address.", "email_invalid");
    }
    if (!/^\d+$/.test(amount)) return stripeError(400, "Invalid integer.", "parameter_invalid_integer");
    if (Number(amount) < 30) return stripeError(400, "The amount is under the minimum.", "amount_too_small");
    if (!/^[a-z]{3}$/.test(item("[price_data][currency]") ?? "")) return stripeError(400, "Invalid currency.");
    if (!params.has("mode") || !item("[price_data][product_data][name]")) {
      return stripeError(400, "A required parameter is missing.", "parameter_missing");
    }
    if (!["success_url", "cancel_url"].every((name) => URL.canParse(params.get(name) ?? ""))) {
      return stripeError(400, "Not a valid URL.", "url_invalid");
    }
    const id = newId("cs_test");
    const session: Session = {
      id,
      object: "checkout.session",
      url: `${this.url}/pay/${id}`,
      status: "open",
      payment_status: "unpaid",
      payment_intent: null,
      amount_total: Number(amount) * Number(item("[quantity]")),
      currency: item("[price_data][currency]"),
      client_reference_id: params.get("client_reference_id"),
      metadata: metadataOf(params),
      success_url: params.get("success_url"),
      cancel_url: params.get("cancel_url"),
    };
    this.sessions.set(id, session);
    return [200, session];
  }

  #createRefund(params: URLSearchParams): Answer {
    const payment_intent = String(params.get("payment_intent"));
    const session = [...this.sessions.values()].find((session) => session.payment_intent === payment_intent);
    if (!session) return stripeError(400, `No such payment_intent: ${payment_intent}`, "resource_missing");
    if (this.disputes.some((dispute) => dispute.payment_intent === payment_intent && dispute.status !== "won")) {
      return stripeError(400, "The charge is disputed.", "charge_disputed");
    }
    const amount = Number(params.get("amount") ?? this.kept(session));
    if (amount < 1 || amount > this.kept(session)) return stripeError(400, "The charge has less than this left.");
    const refund: Refund = {
      id: newId("re"),
      object: "refund",
      amount,
      payment_intent,
      status: "succeeded",
      metadata: metadataOf(params),
    };
    this.refunds.push(refund);
    this.emit("refund.created", refund);
    return [200, refund];
  }
}

function metadataOf(params: URLSearchParams): Stripe.Metadata {
  const entries = [...params].filter(([name]) => name.startsWith("metadata["));
  return Object.fromEntries(entries.map(([name, value]) => [name.slice("metadata[".length, -1), value]));
}
