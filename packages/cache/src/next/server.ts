import { sameSecret } from "../http/index.ts";
import { CACHE_CONTROL } from "../http/policy.ts";
import { METRICS_CONTENT_TYPE } from "../metrics.ts";
import { RUNTIME, shared } from "./runtime.ts";

/** A route handler that gives this process's cache metrics to a scraper whose bearer token is `METRICS_TOKEN`. */
export function metrics(request: Request): Response {
  // Reading a header comes first, because that is what keeps Next.js from prerendering the route.
  const sent = request.headers.get("authorization") ?? "";
  const [token, runtime] = [process.env.METRICS_TOKEN, shared[RUNTIME]];
  const headers = { "Cache-Control": CACHE_CONTROL.private, "Content-Type": METRICS_CONTENT_TYPE };
  if (!sameSecret(sent, token && `Bearer ${token}`)) {
    const challenge = { ...headers, "WWW-Authenticate": "Bearer" };
    return new Response("This needs METRICS_TOKEN as a bearer token.\n", { status: 401, headers: challenge });
  }
  if (!runtime) return new Response("The cache is not running. It needs withCache.\n", { status: 503, headers });
  return new Response(runtime.metrics.text(runtime.cache.status), { headers });
}

/** Call it after a write, to show the writer the result. It resolves once no instance can serve what was replaced. */
export async function settle(): Promise<void> {
  await shared[RUNTIME]?.cache.settle();
}
