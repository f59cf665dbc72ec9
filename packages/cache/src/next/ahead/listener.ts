import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import { isRead } from "../../http/policy.ts";
import { listenerOf } from "../internals/routing.ts";
import { watchEarlierResponses, watchResponse } from "../responses.ts";

/** It either answers a `GET` or a `HEAD` itself, or calls `next` for Next.js to. */
export type Ahead = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/**
 * Puts `ahead` in the place of Next.js's own listener. The server's other listeners, and whatever traces it, still get
 * every request. A server on which that listener is not found is only watched.
 */
export function listenAhead(ahead: Ahead | undefined): void {
  const isTakenOver = new WeakMap<Server, boolean>();

  function takeOver(server: Server): boolean {
    const listener = listenerOf(server);
    if (!ahead || !listener) return false;
    const before: RequestListener = (request, response) => {
      const next = (): void => {
        watchResponse(response);
        Reflect.apply(listener, server, [request, response]);
      };
      // As with Next.js, a later listener can still set a header.
      if (isRead(request.method)) process.nextTick(ahead, request, response, next);
      else next();
    };
    server.off("request", listener).on("request", before);
    return true;
  }

  watchEarlierResponses();
  subscribe("http.server.request.start", (message) => {
    const { server, response } = message as { server: Server; response: ServerResponse };
    if (!isTakenOver.has(server)) isTakenOver.set(server, takeOver(server));
    if (!isTakenOver.get(server)) watchResponse(response);
  });
}
