import { noSuchPage, PROBLEM_TYPE, Problem } from "@/lib/platform/http/problem";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { pathTo } from "@/lib/routes";
import { type Exchange, send } from "./exchange";
import { requestFor } from "./next";
import { htmlHeaders, type Renderer } from "./renderer";

/** A page made for this visitor, or the answer to their form, which renders nothing and so never queues. */
export async function servePrivatePage(exchange: Exchange, renderer: Renderer, context: RequestContext): Promise<void> {
  const { match, path, query, request, response } = exchange;
  const { app, queue } = renderer;
  if (request.method !== "POST") context.shop = await exchange.services.shop.recent();
  const url = (match ? pathTo(match.name, "en", match.param) : path) + (query && `?${query}`);
  const rendered = await (request.method === "POST"
    ? app.render(context, request)
    : queue.run("private", response, () => app.render(context, requestFor(url, request.headers))));
  if (rendered.headers["content-type"] === PROBLEM_TYPE) {
    const { type: _kind, title: _title, status, detail, ...fields } = JSON.parse(rendered.body.toString());
    throw new Problem(status, detail, fields);
  }
  // Next.js's own 404 shows nothing without JavaScript.
  if (rendered.status === 404) throw noSuchPage();
  const { "cache-control": _policy, "content-length": _length, "content-type": _type, ...own } = rendered.headers;
  send(
    exchange,
    context.status ?? rendered.status,
    { ...own, ...htmlHeaders(exchange, context, rendered) },
    rendered.body,
  );
}
