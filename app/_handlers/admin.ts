import { sameSecret } from "@cho-pho/cache/http";
import { headers as pageHeaders } from "next/headers";
import { redirect } from "next/navigation";
import { ADMIN_USER } from "@/lib/accounts/admin-password";
import { endAllSessions, findSession, signIn, signOut } from "@/lib/accounts/sessions";
import { type Services, services } from "@/lib/origin/services";
import { seeOther } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";
import { requestContext } from "@/lib/platform/http/request-context";
import { api, type RouteHandler } from "./api";

export interface Admin {
  /** Who to record in a history. */
  name: "Admin" | "API token";
}

export const ADMIN_SIGN_IN = "/admin/sign-in";

class NotAdmin extends Problem {
  constructor() {
    super(401, "Sign in as the admin, or send the admin token as a bearer token.");
  }

  override get headers(): Record<string, string> {
    return { ...super.headers, "WWW-Authenticate": "Bearer" };
  }
}

/** The admin who made this request, by bearer token or by session, or null. */
export async function currentAdmin(): Promise<Admin | null> {
  const headers = await pageHeaders();
  const token = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (token && sameSecret(token, services().settings.ADMIN_TOKEN)) return { name: "API token" };
  const session = await findSession(services().accounts, "admin", headers);
  return session?.user.id === ADMIN_USER.id ? { name: "Admin" } : null;
}

/** The first line of every admin page. A layout cannot guard a page, since Next.js can render one without the other. */
export async function requireAdmin(): Promise<Services> {
  if (await currentAdmin()) return services();
  redirect(`${ADMIN_SIGN_IN}?${new URLSearchParams({ next: requestContext().url })}`);
}

/** A browser that has posted a form or asked for a download signs in, and then returns to the page that it was on. */
function askToSignIn(request: Request): Response {
  if (!request.headers.get("accept")?.startsWith("text/html")) throw new NotAdmin();
  const from = URL.parse(request.headers.get("referer") ?? "");
  const next = from ? from.pathname + from.search : "/admin";
  return seeOther(`${ADMIN_SIGN_IN}?${new URLSearchParams({ refused: "signed-out", next })}`);
}

type AdminHandler<Given, To = Response> = (request: Request, given: Services & Given, admin: Admin) => Promise<To>;

/** A route handler for the admin alone. Any other program gets a 401. */
export function adminApi<Params = object>(handle: AdminHandler<Params>): RouteHandler<Params> {
  return api<Params>(async (request, given) => {
    const admin = await currentAdmin();
    return admin ? handle(request, given, admin) : askToSignIn(request);
  });
}

/** The same under an `[id]` segment, which it parses. `what` names the thing in the error for a bad id. */
export function adminApiFor(what: string, handle: AdminHandler<{ id: number }>): RouteHandler<{ id: string }> {
  return adminApi((request, given, admin) => handle(request, { ...given, id: parseId(given.id, `${what} id`) }, admin));
}

/** A step in an order's life. A form goes back to the order's page, and a program gets the order. */
export function orderStepApi(step: AdminHandler<{ id: number }, object>): RouteHandler<{ id: string }> {
  return adminApiFor("order", async (request, given, admin) =>
    reply(request, { next: `/admin/orders/${given.id}`, json: await step(request, given, admin) }),
  );
}

export async function signInAdmin(password: string): Promise<string[]> {
  if (!services().settings.ADMIN_PASSWORD) throw new Problem(403, "Browser sign-in is off: ADMIN_PASSWORD is not set.");
  return signIn(services().accounts, "admin", { email: ADMIN_USER.email, password });
}

export async function signOutAdmin(headers: Headers, sessions: "this" | "all"): Promise<string[]> {
  if (sessions === "all") await endAllSessions(services().accounts, ADMIN_USER.id);
  return signOut(services().accounts, "admin", headers);
}
