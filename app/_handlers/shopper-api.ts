import { z } from "zod";
import { entryUrl, parseNextPage } from "@/lib/accounts/next-page";
import { type DraftName, draftCookies } from "@/lib/checkout/cart/draft";
import { MAX_LENGTH } from "@/lib/checkout/cart/limits";
import type { Reason } from "@/lib/checkout/cart/refusal";
import { findShopper, type Shopper } from "@/lib/checkout/cart/shopper";
import { type Services, services } from "@/lib/origin/services";
import { isForm, readBody } from "@/lib/platform/http/api";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";
import { LOCALES, type Locale } from "@/lib/platform/i18n/locale";
import { report } from "@/lib/platform/log";
import { pathTo, type RouteName } from "@/lib/routes";
import { api, type RouteHandler } from "./api";

export interface Submission {
  request: Request;
  /** The JSON or the form, not yet checked. */
  body: Record<string, unknown>;
  locale: Locale;
  shopper: Shopper;
}

const envelope = z.looseObject({ locale: z.enum(LOCALES).catch("en") }, "The body must be an object.");
const TYPED_FIELDS = new Set([...Object.keys(MAX_LENGTH), "password"]);

interface Options {
  /** The page that a refused form goes back to. One that needs a session goes to the sign-in. */
  pageFor(reason: Reason): RouteName;
  /** The draft that keeps what was typed. */
  draft?: DraftName;
  /** Adds to a 500 or a 503 what the shopper needs to know about it. */
  explainFailure?(problem: Problem, submission: Pick<Submission, "request" | "body">): Problem;
}

/**
 * A route that shoppers post to. A script gets a refusal as a problem. A form goes back to a page that says what
 * happened and still has what was typed.
 */
export function shopperApi<Params = object>(
  { pageFor, draft, explainFailure }: Options,
  handle: (submission: Submission, given: Services & Params) => Promise<Response>,
): RouteHandler<Params> {
  function sendBack({ request, body, locale, shopper }: Submission, error: unknown): Response {
    if (!(error instanceof Problem && isForm(request))) throw error;
    const invalid = mistyped(error);
    const reason = invalid.length > 0 ? "invalid" : (error.fields.reason as Reason | undefined);
    if (!reason) throw error;
    const page = reason === "signedOut" ? "signIn" : pageFor(reason);
    const next =
      page === "signIn" || page === "register"
        ? entryUrl(page, locale, parseNextPage(body.next), reason)
        : noticeUrl(page, locale, { ...error.fields, reason });
    return reply(request, { next, cookies: draft && draftCookies(services().settings, draft, shopper, body, invalid) });
  }

  return api<Params>(async (request, given) => {
    const body = await readBody(request, envelope);
    try {
      const submission = {
        request,
        body,
        locale: body.locale,
        shopper: await findShopper(given.accounts, request.headers),
      };
      return await handle(submission, given).catch((error) => sendBack(submission, error));
    } catch (error) {
      const problem = report(services().log, error);
      throw explainFailure && problem.status >= 500 ? explainFailure(problem, { request, body }) : problem;
    }
  });
}

/** The page that tells of a refusal. A discount code that was refused goes with it, back into its field. */
export function noticeUrl(page: RouteName, locale: Locale, { reason, code }: Problem["fields"]): string {
  const query = new URLSearchParams({ notice: String(reason), ...(typeof code === "string" && { code }) });
  return `${pathTo(page, locale)}?${query}`;
}

/** A bad value in any other field is no slip of the hand: no page of the shop sends one. */
function mistyped({ fields }: Problem): string[] {
  const errors = (fields.errors ?? []) as { field: string }[];
  return errors.map(({ field }) => field).filter((field) => TYPED_FIELDS.has(field));
}
