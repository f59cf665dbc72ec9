import { type Services, services } from "@/lib/origin/services";
import { report } from "@/lib/platform/log";

export type RouteHandler<Params> = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

/** A route handler that is given the services and its parameters, and whose every error becomes `application/problem+json`. */
export function api<Params = object>(
  handle: (request: Request, given: Services & Params) => Promise<Response>,
): RouteHandler<Params> {
  return async (request, context) => {
    try {
      return await handle(request, { ...services(), ...(await context.params) });
    } catch (error) {
      const problem = report(services().log, error);
      return Response.json(problem, { status: problem.status, headers: problem.headers });
    }
  };
}
