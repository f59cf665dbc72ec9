"use client";

import { type ReactNode, useRef } from "react";
import type { Terms } from "@/lib/admin/discounts/edit";
import type { AdminDiscount } from "@/lib/admin/discounts/read";
import { currency } from "@/lib/pricing/currency";
import { toDecimal } from "@/lib/pricing/money";
import { readAmount } from "@/lib/spreadsheets/amount";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { Check, Field, FieldProblem } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";

const KINDS = { percent: "A percentage", amount: "An amount", freeShipping: "Free delivery" };

function toTyped(stored?: AdminDiscount) {
  return {
    code: stored?.code ?? "",
    kind: stored?.freeShipping ? "freeShipping" : stored?.amount ? "amount" : "percent",
    percent: String(stored?.percent ?? ""),
    amount: stored?.amount ? toDecimal(stored.amount) : "",
    minTotal: stored?.minTotal ? toDecimal(stored.minTotal) : "",
    categories: stored?.categories ?? [],
    startsAt: stored?.startsAt?.slice(0, 16) ?? "",
    endsAt: stored?.endsAt?.slice(0, 16) ?? "",
    maxUses: String(stored?.maxUses ?? ""),
    oncePerShopper: stored?.oncePerShopper ?? false,
  };
}

interface Props {
  discount?: AdminDiscount;
  categories: { slug: string; name: string }[];
  timeZone: string;
}

/** Edits `discount`, or adds one. */
export function DiscountForm({ discount, categories, timeZone }: Props): ReactNode {
  const seen = useRef(discount);
  const form = useForm(toTyped(discount), {
    storedIn(problem) {
      if (!problem.discount) return undefined;
      seen.current = problem.discount as AdminDiscount;
      return toTyped(seen.current);
    },
  });
  const { code, kind, percent, minTotal, maxUses, ...plain } = form.values;
  const path = `/api/admin/discounts${discount ? `/${discount.id}` : ""}`;

  async function send(body: object): Promise<void> {
    const { id } = await callAdmin<AdminDiscount>(path, { method: discount ? "PATCH" : "POST", body });
    await form.leave(`/admin/discounts/${id}?saved=1`);
  }

  function save(): Promise<void> {
    const terms: Terms = {
      ...plain,
      percent: kind === "percent" ? Number(percent) : null,
      amount: kind === "amount" ? form.read("amount", readAmount) : null,
      freeShipping: kind === "freeShipping",
      minTotal: minTotal.trim() ? form.read("minTotal", readAmount) : null,
      maxUses: maxUses ? Number(maxUses) : null,
    };
    const edited = (all: object) => Object.fromEntries(Object.entries(all).filter(([name]) => name in form.edits));
    return send(seen.current ? { ...edited(terms), was: edited(seen.current) } : { code, ...terms });
  }

  async function remove(): Promise<void> {
    if (!confirm(`Remove ${code}?`)) return;
    await callAdmin(path, { method: "DELETE" });
    await form.leave("/admin/discounts");
  }

  const unticked = seen.current?.categories?.length === 0 ? "removed ones" : "all";
  const money = { inputMode: "decimal", placeholder: currency().code } as const;
  const time = { type: "datetime-local", hint: `Optional, in ${timeZone.replaceAll("_", " ")} time.` };
  return (
    <Form form={form} className="panel" onSubmit={save}>
      {!discount && (
        <div className="columns">
          <Field name="code" label="Code" hint="Shoppers may type it in any letter case." required />
          <Field name="kind" label="It takes off" options={KINDS} />
        </div>
      )}
      <div className="columns">
        {kind === "percent" && <Field name="percent" label="Percentage" type="number" step={0.01} required />}
        {kind === "amount" && <Field name="amount" label="Amount" {...money} required />}
        <Field name="minTotal" label="Minimum" {...money} hint="Optional. All the goods count, before the discount." />
      </div>
      <div className="columns">
        <Field name="startsAt" label="Start" {...time} />
        <Field name="endsAt" label="End" {...time} />
      </div>
      <Field name="maxUses" label="Limit of uses" type="number" min={1} hint="Optional." />
      <Check name="oncePerShopper" label="Once for each shopper" />
      <details>
        <summary>{`Categories: ${plain.categories.join(", ") || unticked}`}</summary>
        <div className="row">
          {categories.map(({ slug, name }) => (
            <Check key={slug} name="categories" value={slug} label={name} />
          ))}
        </div>
      </details>
      <FieldProblem name="categories" />
      <Submit label={discount ? "Save changes" : "Add discount"}>
        {(discount?.status === "active" || discount?.status === "spent") && (
          <Button kind="" onClick={() => form.run(() => send({ endsAt: "now" }))}>
            End now
          </Button>
        )}
        {discount?.uses === 0 && (
          <Button kind="danger" onClick={() => form.run(remove)}>
            Remove
          </Button>
        )}
      </Submit>
    </Form>
  );
}
