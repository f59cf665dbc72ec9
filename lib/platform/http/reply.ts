import { isForm, seeOther } from "./api";

interface Reply {
  /** Where a form post goes next. */
  next: string;
  /** What a JSON request gets; without it, a 204. */
  json?: unknown;
  status?: number;
  /** Set-Cookie values. */
  cookies?: string[];
}

/** One outcome, as a 303 for a form and as JSON for a script. */
export function reply(request: Request, { next, json, status = 200, cookies = [] }: Reply): Response {
  const headers = cookies.map((cookie): [string, string] => ["Set-Cookie", cookie]);
  if (isForm(request)) return seeOther(next, headers);
  return json === undefined ? new Response(null, { status: 204, headers }) : Response.json(json, { status, headers });
}
