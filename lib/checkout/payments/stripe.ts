import type Stripe from "stripe";
import type { Log } from "@/lib/platform/log";
import type { Settings } from "@/lib/platform/settings";
import type { Stores } from "@/lib/platform/stores";

export interface Cards {
  stripe: Stripe;
  webhookSecret: string;
  /** The shop's address. Shoppers return to it, and it tells the shop's sessions from others in the same account. */
  publicUrl: string;
  /** Where shoppers go to pay, for the Content-Security-Policy. */
  checkoutOrigin: string;
  /** Tells this origin's worker that there is a refund to send, which saves it waiting for its next poll. */
  wakeRefunds(): void;
}

/** What payments need of an origin. `cards` is missing when the shop has no Stripe keys. */
export interface PaymentServices extends Stores {
  log: Log;
  cards?: Cards;
}

/** A shopper waits for this call and for one retry. */
const TIMEOUT_MS = 6000;

/** Loads Stripe's SDK, if the shop takes cards. */
export async function openCards(settings: Settings): Promise<Cards | undefined> {
  const { STRIPE_SECRET_KEY, STRIPE_WEBHOOK_SECRET, STRIPE_API_URL, PUBLIC_URL } = settings;
  if (!STRIPE_SECRET_KEY || !STRIPE_WEBHOOK_SECRET) return undefined;
  const { default: StripeClient } = await import("stripe");
  const standIn = STRIPE_API_URL ? new URL(STRIPE_API_URL) : undefined;
  const isPlain = standIn?.protocol === "http:";
  return {
    stripe: new StripeClient(STRIPE_SECRET_KEY, {
      timeout: TIMEOUT_MS,
      maxNetworkRetries: 1,
      telemetry: false,
      ...(standIn && {
        host: standIn.hostname,
        port: standIn.port || (isPlain ? 80 : 443),
        protocol: isPlain ? "http" : "https",
      }),
    }),
    webhookSecret: STRIPE_WEBHOOK_SECRET,
    publicUrl: PUBLIC_URL,
    checkoutOrigin: standIn?.origin ?? "https://checkout.stripe.com",
    wakeRefunds() {},
  };
}

/** Whether Stripe has turned the request itself down. After any other error it may have been carried out, or may be yet. */
export function isRejection(error: unknown): error is Stripe.errors.StripeError {
  const { statusCode, code, rawType } = error as Stripe.errors.StripeError;
  const isBusy = code === "rate_limit" || rawType === "idempotency_error";
  return [400, 402, 404].includes(statusCode ?? 0) && !isBusy;
}

/** Whether Stripe refuses the shop's key, which is wrong, revoked or not allowed to do this. */
export function isKeyRefused(error: unknown): error is Stripe.errors.StripeError {
  return [401, 403].includes((error as Stripe.errors.StripeError).statusCode ?? 0);
}

/** Stripe gives a related object as its id, unless it was asked to expand it. */
export function idOf(related: string | { id: string } | null): string | null {
  return typeof related === "string" ? related : (related?.id ?? null);
}
