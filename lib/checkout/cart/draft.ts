import { z } from "zod";
import { clearCookie, readCookie, setCookie } from "@/lib/platform/http/cookies";
import type { Settings } from "@/lib/platform/settings";
import { MAX_LENGTH } from "./limits";
import type { Shopper } from "./shopper";

/**
 * A draft is what a shopper typed into a form that was refused or left. It is a cookie, since URLs get logged and shared.
 * Checkout has one to itself, so that a sign-in or an edit on the account page cannot replace it.
 */
const DRAFT_COOKIES = { checkout: "draft", account: "account_draft" } as const;
export type DraftName = keyof typeof DRAFT_COOKIES;
const DRAFT_SECONDS = 3600;
/** What has been typed at checkout since its form was last sent. The page writes it, because a reload waits for no request. */
const UNSENT_COOKIE = "draft_unsent";

/** Cut short, since a cookie holds 4 kB. Browsers stop typing at the same lengths. */
const kept = (max: number): z.ZodType<string | undefined, string | undefined> =>
  z
    .string()
    .transform((text) => text.replaceAll("\r\n", "\n").slice(0, max))
    .optional();

/** The only fields that are kept. A password is not among them. */
const values = z
  .object({
    name: kept(MAX_LENGTH.name),
    phone: kept(MAX_LENGTH.phone),
    address: kept(MAX_LENGTH.address),
    email: kept(MAX_LENGTH.email),
    country: kept(MAX_LENGTH.country),
    postcode: kept(MAX_LENGTH.postcode),
    shippingMethod: kept(MAX_LENGTH.shippingMethod),
    expectedTotal: kept(16),
    saveAddress: kept(5),
    payment: kept(4),
    /** Set when the cart page had the checkout form in it. */
    stopped: kept(5),
  })
  .partial();
const schema = z.object({
  values: values.catch({}),
  invalid: z.array(z.string()),
  userId: z.string().max(64).optional().catch(undefined),
});

export type Draft = z.output<typeof schema>;

/** What a page needs to know to write the unsent cookie. */
export const UNSENT = { cookie: UNSENT_COOKIE, seconds: DRAFT_SECONDS, fields: Object.keys(values.shape) };

export const NO_DRAFT: Draft = { values: {}, invalid: [] };

/** Returns no cookie for a form with no such fields, so that an earlier draft stays. */
export function draftCookies(
  settings: Settings,
  name: DraftName,
  { session }: Pick<Shopper, "session">,
  form: Record<string, unknown>,
  invalid: string[] = [],
): string[] {
  // The checkout form names its account, because the session may have ended while it was open.
  const draft = schema.parse({ values: form, invalid, userId: form.userId ?? session?.user.id });
  if (Object.keys(draft.values).length === 0) return [];
  const value = Buffer.from(JSON.stringify(draft)).toString("base64url");
  return [
    setCookie(settings, { name: DRAFT_COOKIES[name], value, maxAge: DRAFT_SECONDS }),
    ...clearUnsent(settings, name),
  ];
}

/** A draft that was typed in an account is shown to that account alone. */
export function readDraft(headers: Headers, name: DraftName, { session }: Pick<Shopper, "session">): Draft {
  try {
    const unsent = name === "checkout" ? readCookie(headers, UNSENT_COOKIE) : undefined;
    const json = Buffer.from(unsent || readCookie(headers, DRAFT_COOKIES[name]) || "", "base64url").toString();
    const draft = schema.parse(JSON.parse(json));
    return draft.userId && draft.userId !== session?.user.id ? NO_DRAFT : draft;
  } catch {
    return NO_DRAFT;
  }
}

export function clearDraft(settings: Settings, name: DraftName): string[] {
  return [clearCookie(settings, DRAFT_COOKIES[name]), ...clearUnsent(settings, name)];
}

function clearUnsent(settings: Settings, name: DraftName): string[] {
  return name === "checkout" ? [clearCookie(settings, UNSENT_COOKIE)] : [];
}
