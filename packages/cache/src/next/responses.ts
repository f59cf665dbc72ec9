// A cache handler is told nothing about the response. It needs it to give up leases, tag prefetches and report failures.
import { ServerResponse } from "node:http";
import { CACHE_CONTROL } from "../http/policy.ts";
import { handlerOf } from "./internals/requests.ts";

const PLACE = Symbol("place among the open responses");

/**
 * The responses that have not ended. Whatever outlives a response carries its whole request into V8's old heap, which
 * costs a tenth of a hit. A Map's deleted entries do, and so do a WeakMap's values unless they are deleted.
 */
const open: (ServerResponse & { [PLACE]?: number })[] = [];
const byHeaders = new WeakMap<object, ServerResponse>();

export function watchResponse(response: (typeof open)[number]): void {
  const { headers, socket } = response.req;
  byHeaders.set(headers, response);
  response[PLACE] = open.push(response) - 1;
  const forget = (): void => {
    if (!byHeaders.delete(headers)) return;
    socket.off("close", forget);
    const last = open.pop() as (typeof open)[number];
    if (last === response) return;
    last[PLACE] = response[PLACE];
    open[response[PLACE] as number] = last;
  };
  // Next.js's own listeners come close to the number at which Node.js warns of a leak.
  response.setMaxListeners(0).once("close", forget);
  // A pipelined response that is still queued when its connection breaks gets no event of its own.
  socket.setMaxListeners(0).on("close", forget);
}

/**
 * Next.js takes requests before it has loaded the library, so the first ones have begun unseen. Node.js has no public way
 * to them, but each is on an open socket.
 */
export function watchEarlierResponses(): void {
  const { _getActiveHandles } = process as unknown as { _getActiveHandles(): { _httpMessage?: unknown }[] };
  for (const { _httpMessage } of _getActiveHandles())
    if (_httpMessage instanceof ServerResponse) watchResponse(_httpMessage);
}

/** The handler that reads a page is given the request's own headers. */
export const responseByHeaders = (headers: object): ServerResponse | undefined => byHeaders.get(headers);

/** The handler that reads data is given a copy of them, so its response takes a search. */
export function responseByHandler(handler: object): ServerResponse | undefined {
  return open.findLast((response) => handlerOf(response.req) === handler);
}

/** Calls `finish` when the response's headers are complete, and can still be changed. */
export function beforeHeaders(response: ServerResponse, finish: () => void): void {
  const { writeHead } = response;
  response.writeHead = function (this: ServerResponse, ...rest: unknown[]) {
    if (!this.headersSent) finish();
    return Reflect.apply(writeHead, this, rest);
  };
}

const SENDERS = ["flushHeaders", "write", "end"] as const;

/**
 * Next.js answers a route handler's caller without waiting for its `revalidateTag`. This holds the answer back until
 * the invalidation is everywhere, and turns it into a 503 if the invalidation could not be recorded.
 */
export function holdUntil(response: ServerResponse, invalidation: Promise<unknown>): void {
  if (response.headersSent) return;
  const held: (() => void)[] = [];
  const { end } = response;
  let outcome: "pending" | "done" | "failed" = "pending";

  function fail(): void {
    if (response.headersSent) return;
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.writeHead(503, "Service Unavailable", {
      "Cache-Control": CACHE_CONTROL.private,
      "Content-Type": "text/plain",
    });
    Reflect.apply(end, response, ["The request was carried out, but its cache invalidation could not be recorded.\n"]);
  }

  for (const name of SENDERS) {
    const send = response[name];
    response[name] = ((...rest: unknown[]) => {
      if (outcome === "done") return Reflect.apply(send, response, rest);
      if (outcome === "failed") fail();
      else held.push(() => Reflect.apply(send, response, rest));
      return name === "end" ? response : true;
    }) as never;
  }
  invalidation.then(
    () => {
      outcome = "done";
      for (const send of held.splice(0)) send();
    },
    () => {
      outcome = "failed";
      if (held.length > 0) fail();
    },
  );
}
