import { once } from "node:events";
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { policyHeaders } from "../../src/http/policy.ts";

export interface Seen extends Pick<IncomingMessage, "method" | "headers"> {
  url: string;
  body: Buffer;
}

export type Script = (response: ServerResponse, request: Seen) => unknown;

const pathOf = (url: string): string => url.replace(/\?.*/, "");

export const PAGE_POLICY = policyHeaders("page", { method: "GET", status: 200, ttl: 60, swr: 30 });

/** Answers as an origin answers for a page. An `Age` among the headers makes it old at once, with no waiting. */
export function page(body: string | Buffer, headers: OutgoingHttpHeaders = {}, status = 200): Script {
  return (response) =>
    response.writeHead(status, { "Content-Type": "text/html", ...PAGE_POLICY, ...headers }).end(body);
}

/** Holds a script back until `release()`. */
export function held(script: Script): { script: Script; arrived: Promise<unknown>; release(): void } {
  const events = new EventTarget();
  const released = once(events, "release");
  return {
    arrived: once(events, "arrive"),
    release: () => events.dispatchEvent(new Event("release")),
    async script(response, request) {
      events.dispatchEvent(new Event("arrive"));
      await released;
      script(response, request);
    },
  };
}

/** An HTTP server that records its requests and answers as it is told. Unscripted paths get a page of their URL. */
export class ScriptedOrigin {
  readonly requests: Seen[] = [];
  /** Takes requests, health checks included, and answers none. */
  frozen = false;
  port = 0;
  readonly #scripts = new Map<string, Script[]>();
  readonly server = createServer({ keepAliveTimeout: 75_000 }, async (request, response) => {
    const { method, url = "", headers } = request;
    const seen = { method, url, headers, body: await buffer(request).catch(() => Buffer.alloc(0)) };
    if (url !== "/healthz") this.requests.push(seen);
    if (this.frozen) return;
    const scripts = this.#scripts.get(pathOf(url)) ?? [page(url)];
    (scripts.length > 1 ? scripts.shift() : scripts[0])?.(response, seen);
  });

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Each script answers one request, and the last one all the rest. */
  on(path: string, ...scripts: Script[]): void {
    this.#scripts.set(path, scripts);
  }

  seen(path: string): Seen[] {
    return this.requests.filter(({ url }) => pathOf(url) === path);
  }

  /** After `stop`, it starts on the same port. */
  async start(): Promise<this> {
    this.frozen = false;
    if (!this.server.listening) await once(this.server.listen(this.port, "127.0.0.1"), "listening");
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
