import { services } from "@/lib/origin/services";
import { report } from "@/lib/platform/log";

export type RouteHandler<Params> = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

/** A route handler whose every error becomes `application/problem+json`. */
export function api<Params = Record<string, never>>(
  handle: (request: Request, params: Params) => Promise<Response>,
): RouteHandler<Params> {
  return async (request, context) => {
    try {
      return await handle(request, await context.params);
    } catch (error) {
      const problem = report(services().log, error);
      return Response.json(problem, { status: problem.status, headers: problem.headers });
    }
  };
}
