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

/**
 * Whether what a guest typed at checkout may follow them into an account. They may have left, and someone else be
 * signing in. So it must name the account's e-mail address, or have been on show a moment ago with no saved address to hide.
 */
export async function adoptsDraft(
  sql: Queryable,
  session: Session,
  draft: Draft,
  fromCheckout: boolean,
): Promise<boolean> {
  if (draft.values.email?.trim().toLowerCase() === session.user.email.toLowerCase()) return true;
  return fromCheckout && !(await readAddress(sql, session));
}

/** What a delivery form starts with: the draft, and the account's details for what that lacks. */
export async function prefillDelivery(sql: Queryable, session: Session | null, draft: Draft): Promise<Draft> {
  if (!session) return draft;
  const saved = await readAddress(sql, session);
  // Checkout offers to save a first address. A later one may be a friend's, so it does not replace the saved unasked.
  const known = saved ?? { name: session.user.name, saveAddress: "true" };
  // A blank in the account's own draft was cleared on purpose. A guest's was only never filled in.
  const typed = Object.entries(draft.values).filter(
    ([name, value]) => value || draft.userId || draft.invalid.includes(name),
  );
  return { ...draft, values: { email: session.user.email, ...known, ...Object.fromEntries(typed) } };
}
