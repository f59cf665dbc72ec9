import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { addresses } from "@/db/schema/checkout";
import type { Session } from "@/lib/accounts/sessions";
import type { Draft } from "../cart/draft";
import type { Delivery } from "./delivery";

export async function readAddress(sql: Queryable, { user }: Session): Promise<Delivery | undefined> {
  const [saved] = await orm(sql).select().from(addresses).where(eq(addresses.userId, user.id));
  if (!saved) return undefined;
  const { name, phone, address, email, country, postcode } = saved;
  return { name, phone, address, ...(email && { email }), ...(country && { country }), ...(postcode && { postcode }) };
}

export async function saveAddress(
  sql: Queryable,
  { user }: Session,
  { name, phone, address, email = "", country = "", postcode = "" }: Delivery,
): Promise<void> {
  const set = { name, phone, address, email, country, postcode };
  await orm(sql)
    .insert(addresses)
    .values({ userId: user.id, ...set })
    .onConflictDoUpdate({ target: addresses.userId, set });
}

/** What a delivery form starts with: the draft, with its blanks filled from the account. */
export async function prefillDelivery(sql: Queryable, session: Session | null, draft: Draft): Promise<Draft> {
  if (!session) return draft;
  const saved = await readAddress(sql, session);
  // Checkout offers to save a first address. A later one may be a friend's, so it does not replace the saved unasked.
  const known = saved ?? { name: session.user.name, saveAddress: "true" };
  const typed = Object.entries(draft.values).filter(([name, value]) => value || draft.invalid.includes(name));
  return { ...draft, values: { email: session.user.email, ...known, ...Object.fromEntries(typed) } };
}
