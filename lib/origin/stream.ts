import type { ServerResponse } from "node:http";
import { Problem } from "@/lib/platform/http/problem";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { securityHeaders } from "@/lib/platform/http/security";
import { cachingHeaders, type Exchange } from "./exchange";
import type { NextApp } from "./next";

/** Hands a request to a route handler, and applies the policy at the last moment, when the status is known. */
export function streamFromNext(exchange: Exchange, app: NextApp, context: RequestContext): Promise<void> {
  const { services, request, response } = exchange;
  const writeHead = response.writeHead.bind(response) as (...values: unknown[]) => ServerResponse;
  const end = response.end.bind(response) as (...values: unknown[]) => ServerResponse;
  const setHeaders = (headers: object): void => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  };

  response.writeHead = (status: number, ...rest: unknown[]) => {
    setHeaders(cachingHeaders(exchange, status, response.hasHeader("set-cookie")));
    setHeaders(securityHeaders(services.settings.PUBLIC_URL));
    // Next.js varies everything on its router's headers, which no route handler reads.
    response.removeHeader("vary");
    return writeHead(status, ...rest);
  };
  // Next.js refuses a method with an empty body.
  response.end = (...values: unknown[]) => {
    if (response.statusCode !== 405 || response.headersSent) return end(...values);
    const problem = new Problem(405, `This address does not take ${request.method}.`);
    setHeaders(problem.headers);
    return end(JSON.stringify(problem));
  };
  return app.handle(context, request, response);
}
