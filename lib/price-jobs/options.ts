import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { quote } from "@/lib/platform/http/parse";
import { badField } from "@/lib/platform/http/problem";

/** Case is folded here, because PostgreSQL's `lower` depends on the database's locale. */
const fold = (text: string): string => text.trim().normalize().toLowerCase();

/** Every spelling of every option's values, in about the order of the pickers. */
function spellings(sql: Queryable): Promise<{ name: string; value: string }[]> {
  return sql`
    SELECT o.name, o.value
    FROM products p JOIN product_groups g ON g.id = p.group_id, unnest(g.option_names, p.options) AS o (name, value)
    WHERE o.name <> '' AND o.value <> '' GROUP BY o.name, o.value ORDER BY avg(p.position), min(p.id)`;
}

export interface VariantOption {
  name: string;
  values: string[];
}

/** The shop's options, with one spelling of each name and value. */
export async function listOptions(sql: Queryable): Promise<VariantOption[]> {
  const options = new Map<string, { name: string; values: Map<string, string> }>();
  for (const { name, value } of await spellings(sql)) {
    const option = options.get(fold(name)) ?? { name, values: new Map() };
    options.set(fold(name), option);
    option.values.set(fold(value), value);
  }
  return Array.from(options.values(), ({ name, values }) => ({ name, values: [...values.values()] }));
}

/** A condition on `products p`: for each option it has one of the values. A value that no variant has is refused. */
export async function hasOptions(sql: Queryable, wanted: Record<string, string[]>): Promise<{ where: Fragment }> {
  const known = await spellings(sql);
  let where: Fragment = sql`true`;
  for (const [name, values] of Object.entries(wanted)) {
    const ofOption = known.filter((one) => fold(one.name) === fold(name));
    const matches = values.flatMap((value) => {
      const found = ofOption.filter((one) => fold(one.value) === fold(value));
      if (found.length === 0)
        throw badField(422, "withOptions", `no variant has ${quote(value)} as its ${quote(name)}.`);
      return found;
    });
    where = sql`${where} AND EXISTS (
      SELECT FROM product_groups g, unnest(g.option_names, p.options) AS o (name, value) WHERE g.id = p.group_id
        AND o.name = ANY(${matches.map((one) => one.name)}::text[]) AND o.value = ANY(${matches.map((one) => one.value)}::text[])
    )`;
  }
  return { where };
}
