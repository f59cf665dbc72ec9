import type { IncomingMessage, ServerResponse } from "node:http";
import type { Entry } from "../../read/entry.ts";
import type { Context } from "../../read/reader.ts";
import { isHit } from "../internals/requests.ts";
import { type Routing, watchForProxy } from "../internals/routing.ts";
import { ageOf, pagesOf } from "../page-headers.ts";
import { isPastRevalidate } from "../values.ts";
import { type Answer, Answers, keyOf } from "./answers.ts";
import { captureBody } from "./wire.ts";

/** These are about one sending of an answer. */
const NOT_REPLAYED = /^(age|cache-status|connection|content-length|date|keep-alive|transfer-encoding)$/i;

/**
 * Nearly all the time of a hit goes on Next.js's routing. So this records what Next.js sends for a cached page or a
 * hashed file, and sends the same again to the same request, for as long as the fence lets the page be served.
 */
export class Replayer {
  readonly #answers: Answers;

  constructor(
    private readonly context: Context,
    private readonly routing: Routing,
    private readonly isShareable: (page: Entry) => boolean,
    bytes: number,
  ) {
    this.#answers = new Answers(bytes);
  }

  /** Returns whether it has answered. If it has not, it is ready to record Next.js's answer. */
  handle(request: IncomingMessage, response: ServerResponse): boolean {
    const { url = "", headers } = request;
    const variant = this.routing.variantOf(headers);
    if (variant === undefined) return false;
    const known = this.#answers.get(url);
    const answer = known?.answers.get(keyOf(request, variant, known.conditions));
    const isGood = answer !== undefined && this.#isGood(answer);
    if (isGood) this.#send(answer, response);
    else this.#record(request, response, variant);
    return isGood;
  }

  readonly #isGood = ({ page }: Answer): boolean =>
    !page || (this.isShareable(page) && !isPastRevalidate(page, this.context.now()));

  #send({ status, headers, body, page, hasAge }: Answer, response: ServerResponse): void {
    if (page) {
      const { observer, store, now } = this.context;
      const time = now();
      observer?.hit(1, time - page.loadedAt, "memory");
      store.noteRead(page, time);
      if (hasAge) headers[headers.length - 1] = ageOf(page, time);
    }
    response.writeHead(status, headers).end(body);
  }

  #record(request: IncomingMessage, response: ServerResponse, variant: string): void {
    // Next.js changes the request as it goes, and another listener may have set headers for this response alone.
    const { url = "", method } = request;
    const asked = { method, headers: { ...request.headers } } as IncomingMessage;
    const foreign = response.getHeaderNames();
    const hasProxyRun = watchForProxy(request);
    const isFile = this.routing.staticPrefixes.some((prefix) => url.startsWith(prefix));

    const isWanted = (): boolean => {
      const { statusCode } = response;
      const isExpected = asked.headers["if-none-match"] ? statusCode === 304 : statusCode === 200;
      return isExpected && !hasProxyRun() && (isFile || isHit(response));
    };

    captureBody(response, isWanted, (body) => {
      const [page, ...others] = pagesOf(response);
      const policy = String(response.getHeader("cache-control"));
      const isShared = isFile ? policy.includes("immutable") : page && others.length === 0 && !/no-store/.test(policy);
      const conditions = isShared && isWanted() && this.routing.conditionsOf(url.split("?")[0] as string);
      if (!conditions || response.hasHeader("set-cookie")) return;

      const headers = (response as ServerResponse & { getRawHeaderNames(): string[] })
        .getRawHeaderNames()
        .filter((name) => !NOT_REPLAYED.test(name) && !foreign.includes(name.toLowerCase()))
        .flatMap((name) => [response.getHeader(name)].flat().flatMap((value) => [name, String(value)]));
      const length =
        method === "HEAD" || response.statusCode === 304 ? response.getHeader("content-length") : body.length;
      if (length !== undefined) headers.push("Content-Length", String(length));
      headers.push("Cache-Status", "cho-pho; hit; detail=ahead");
      const hasAge = !isFile && response.hasHeader("age");
      if (hasAge) headers.push("Age", "");
      const stamped = page && !isFile ? { ...page, body: "", frozen: undefined } : undefined;
      const answer = { status: response.statusCode, headers, body, page: stamped, hasAge };
      this.#answers.add(url, keyOf(asked, variant, conditions), conditions, answer, this.#isGood);
    });
  }
}
