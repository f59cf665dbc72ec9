import type { Sql } from "@/db/client";
import { Problem } from "@/lib/platform/http/problem";
import { MAX_PRICE } from "@/lib/pricing/money";
import { countOf, describeRule, money } from "./describe";
import type { JobRequest, Timing } from "./request";
import { roundingFault, ruleOf } from "./rounding";
import { choose } from "./select";
import type { Change, Plan, PriceChange, Skipped } from "./types";

const WORKED_OUT_LATER =
  "These are today's prices. The change is worked out again from each list price as it is when the job runs.";

function refuseImpossible(changes: PriceChange[]): void {
  const impossible = changes.filter(({ to }) => to < 1 || to > MAX_PRICE);
  const [first] = impossible;
  if (!first) return;
  const fault = first.to < 1 ? "a price must be above zero" : `the highest price is ${money(MAX_PRICE)}`;
  const others = impossible.length > 1 ? ` The same goes for ${countOf(impossible.length - 1, "more product")}.` : "";
  throw new Problem(
    422,
    `${first.sku} would go from ${money(first.from)} to ${money(first.to)}, and ${fault}.${others} Nothing was applied.`,
  );
}

/** Plans a percentage, an amount or a set price on a selection. The products are fixed now, as previewed. */
export async function planRule(sql: Sql, request: JobRequest, timing: Timing): Promise<Plan> {
  const { startsAt, endsAt } = timing;
  const rule = ruleOf(request);
  const { where, label } = await choose(sql, request.select, request.withOptions);
  const selected = await sql<PriceChange[]>`
    SELECT p.id, p.sku, p.name, p.price AS "from", changed_price(p.price, ${sql.json(rule)}) AS "to", 'price' AS kind
    FROM products p WHERE ${where} ORDER BY p.id`;
  if (selected.length === 0) throw new Problem(422, "No product matches the selection.");

  const prices: PriceChange[] = [];
  const skipped: Skipped[] = [];
  for (const change of selected) {
    const { id, sku, from, to } = change;
    const reason = endsAt && to >= from ? "would be no cheaper than its list price" : roundingFault(rule, from, to);
    if (reason) skipped.push({ id, sku, reason });
    else prices.push(change);
  }
  refuseImpossible(prices);

  const description = describeRule(rule, label);
  if (!endsAt) {
    const warnings = [];
    if (skipped.length > 0) {
      warnings.push(
        `For ${countOf(skipped.length, "product")}, rounding would move the price the other way, so it stays.`,
      );
    }
    if (startsAt && !("price" in rule)) warnings.push(WORKED_OUT_LATER);
    return { description, startsAt, rule, changes: prices, skipped, warnings };
  }
  if (prices.length === 0) throw new Problem(422, "A sale must lower prices, and this one lowers none.");
  const changes = prices.map((change): Change => ({ ...change, kind: "sale", startsAt, endsAt }));
  return { description: `Sale: ${description}`, startsAt, changes, skipped };
}
