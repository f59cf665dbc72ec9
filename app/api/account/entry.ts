import { z } from "zod";
import type { Submission } from "@/app/_handlers/shopper-api";
import { nextPagePath, parseNextPage } from "@/lib/accounts/next-page";
import { PASSWORD_LENGTH } from "@/lib/accounts/realms";
import { sendAddressCheck } from "@/lib/accounts/recovery";
import { findSession, type Session, signOut } from "@/lib/accounts/sessions";
import { COUNT_COOKIE, countCookie } from "@/lib/checkout/cart/count";
import { clearDraft, NO_DRAFT, readDraft } from "@/lib/checkout/cart/draft";
import { mergeCarts } from "@/lib/checkout/cart/edit";
import { MAX_LENGTH } from "@/lib/checkout/cart/limits";
import { readCart } from "@/lib/checkout/cart/read";
import { refusal } from "@/lib/checkout/cart/refusal";
import { guestOwner, ownerOf, type Shopper, VISITOR_COOKIE } from "@/lib/checkout/cart/shopper";
import { adoptsDraft } from "@/lib/checkout/orders/address";
import { hasGuestOrder } from "@/lib/checkout/orders/guest";
import { services } from "@/lib/origin/services";
import { clearCookie } from "@/lib/platform/http/cookies";
import { typedText } from "@/lib/platform/http/fields";
import { reply } from "@/lib/platform/http/reply";

const { min, max } = PASSWORD_LENGTH;
const PASSWORD_ERROR = `must be ${min} to ${max} characters long`;

export const signInRequest = z.object({
  email: typedText(MAX_LENGTH.email).pipe(z.email("must be an e-mail address")),
  password: z.string("must be text"),
});

export const registerRequest = signInRequest.extend({
  name: typedText(MAX_LENGTH.name),
  password: z.string(PASSWORD_ERROR).min(min, PASSWORD_ERROR).max(max, PASSWORD_ERROR),
});

/** Answers a sign-in or a registration that made `cookies`. The guest's cart joins the account's. */
export async function welcome(
  submission: Submission,
  cookies: string[],
  { isNew }: { isNew: boolean },
): Promise<Response> {
  const { request, body, locale, shopper: guest } = submission;
  const cookie = cookies.map((line) => line.split(";")[0]).join("; ");
  const headers = new Headers({ cookie });
  const shopper = { ...guest, session: await findSession(services().accounts, "shopper", headers) };
  const session = requireSession(shopper);
  const { name, email } = session.user;
  if (isNew) await sendAddressCheck(services().accounts, session, headers, locale);
  if (guest.token) await mergeCarts(services().writer, guestOwner(guest.token), ownerOf(shopper));
  const count = countCookie(services().settings, shopper, await readCart(services().sql, ownerOf(shopper)));
  const next = parseNextPage(body.next);
  const typed = readDraft(request.headers, "checkout", { session: null });
  const isStrangers = typed !== NO_DRAFT && !(await adoptsDraft(services().sql, session, typed, next === "checkout"));
  const drafts = isStrangers ? (["account", "checkout"] as const) : (["account"] as const);
  return reply(request, {
    next: nextPagePath(next, locale),
    json: { name, email },
    status: isNew ? 201 : 200,
    cookies: [...cookies, count, ...drafts.flatMap((name) => clearDraft(services().settings, name))],
  });
}

/** Ends the session. The cookies that it returns leave nothing of the account for the next person at the browser. */
export async function leave({ request, shopper }: Submission): Promise<string[]> {
  const { settings } = services();
  const forgotten = [COUNT_COOKIE];
  // The visitor cookie is a guest's only way to their orders, and that guest may be someone else.
  if (!(await hasGuestOrder(services().sql, shopper))) forgotten.push(VISITOR_COOKIE);
  const cleared = forgotten.map((name) => clearCookie(settings, name));
  cleared.push(...clearDraft(settings, "account"), ...clearDraft(settings, "checkout"));
  return [...(await signOut(services().accounts, "shopper", request.headers)), ...cleared];
}

export function requireSession({ session }: Shopper): Session {
  if (!session) throw refusal(401, "signedOut", "Sign in first.");
  return session;
}
