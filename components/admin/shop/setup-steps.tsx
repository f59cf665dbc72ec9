import type { ReactNode } from "react";
import type { Setup } from "@/lib/admin/shop/setup";

const STEPS: Record<keyof Setup, ReactNode> = {
  name: (
    <>
      <a href="/admin/settings">Name your shop</a>, and give it a logo and a colour.
    </>
  ),
  products: (
    <>
      <a href="/admin/imports">Import your products</a> from Shopify, WooCommerce or a sheet, or{" "}
      <a href="/admin/products/new">add one</a>.
    </>
  ),
  delivery: (
    <>
      <a href="/admin/delivery">Set up delivery and tax</a>.
    </>
  ),
  pages: (
    <>
      <a href="/admin/pages">Write your pages</a>, such as About, Terms and Privacy.
    </>
  ),
  cards: (
    <>
      To take cards, set <code>STRIPE_SECRET_KEY</code> and <code>STRIPE_WEBHOOK_SECRET</code>, and restart.
    </>
  ),
  mail: (
    <>
      To send mail, set <code>SMTP_URL</code> and <code>MAIL_FROM</code>, and restart.
    </>
  ),
};

/** What the shop does while a step is not taken. */
const MEANWHILE: Partial<typeof STEPS> = {
  delivery: "Until then, delivery is free and no tax is charged.",
  cards: "Until then, shoppers pay in cash on delivery.",
  mail: (
    <>
      Until then, it is <a href="/admin/mail">kept for you to read</a>.
    </>
  ),
};

/** It is open while the shop lacks a name or products. A shop can do without the rest, so then it is one line. */
export function SetupSteps({ setup }: { setup: Setup }): ReactNode {
  const steps = Object.keys(STEPS) as (keyof Setup)[];
  const done = steps.filter((step) => setup[step]).length;
  if (done === steps.length) return null;
  return (
    <details className="panel" open={!setup.name || !setup.products}>
      <summary>
        <b>Open your shop</b> <span className="muted">{`${done} of ${steps.length} steps taken`}</span>
      </summary>
      <ol className="stack plain" style={{ marginTop: "1rem" }}>
        {steps.map((step) => (
          <li key={step}>
            <span className={setup[step] ? "badge good" : "badge warn"}>{setup[step] ? "Done" : "To do"}</span>{" "}
            {STEPS[step]} {!setup[step] && MEANWHILE[step]}
          </li>
        ))}
      </ol>
    </details>
  );
}
