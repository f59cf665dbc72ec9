import type { IncomingMessage, ServerResponse } from "node:http";
import { type Duplex, pipeline, type Readable, type Writable } from "node:stream";
import { constants, createGzip } from "node:zlib";
import { acceptsGzip } from "@cho-pho/cache/http";
import { discardBody } from "@/lib/platform/http/discard-body";
import type { Problem } from "@/lib/platform/http/problem";
import { type Controller, Exchange, type Receiver } from "./exchange";
import { append, endToEnd, type Fields, forwardedFields, isWorthCompressing, refuse, timingOf } from "./headers";
import type { Origins } from "./origin";
import { SLOW_UPLOAD } from "./rules";

/** Streams a request to an origin and its answer back, and stores nothing. One that `isQuick` may share a connection. */
export function bypass(origins: Origins, request: IncomingMessage, response: ServerResponse, isQuick: boolean): void {
  const { method = "GET", url: path = "/", headers } = request;
  const hasBody = Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined;
  const body = hasBody ? retryableBody(request) : null;
  if (hasBody) response.once("finish", () => discardBody(request));
  const headersTimeout = hasBody && path.match(SLOW_UPLOAD.url) ? SLOW_UPLOAD.timeout * 1000 : undefined;
  const blocking = !isQuick || hasBody || method !== "GET";
  const receiver = new StreamingReceiver(request, response, blocking);
  const sent = { method, path, headers: forwardedFields(request), body, headersTimeout, blocking };
  const exchange = new Exchange(origins, sent, receiver);
  // Such an upload can keep an origin busy for minutes before its answer begins.
  if (headersTimeout) response.once("close", () => exchange.abandon());
  exchange.send();
}

/**
 * undici destroys a stream body when it cannot connect, and the next origin would then get nothing. It leaves an async
 * iterable alone, although its types do not list one.
 */
function retryableBody(request: IncomingMessage): Readable {
  return { [Symbol.asyncIterator]: () => request.iterator({ destroyOnReturn: false }) } as Readable;
}

class StreamingReceiver implements Receiver {
  #sink: Writable;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    /** Otherwise a visitor who is slow, or has left, must not stop the connection. */
    private readonly ownsConnection: boolean,
  ) {
    this.#sink = response;
  }

  start(status: number, received: Fields): void {
    const fields = endToEnd(received);
    append(fields, "cache-status", "edge; fwd=bypass");
    const timing = timingOf(fields);
    if (timing) append(fields, "server-timing", `cache-status;desc="${fields["cache-status"]}", ${timing}`);
    if (this.#shouldCompress(status, fields)) {
      delete fields["content-length"];
      fields["content-encoding"] = "gzip";
      append(fields, "vary", "Accept-Encoding");
      const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
      pipeline(gzip, this.response, () => {});
      this.#sink = gzip;
    }
    this.response.writeHead(status, fields);
  }

  /** JSON is left uncompressed, because prices are short and compressing them would cost more than it saves. */
  #shouldCompress(status: number, fields: Fields): boolean {
    if (fields["content-type"]?.includes("json") || this.request.method === "HEAD") return false;
    return (
      isWorthCompressing(status, fields, Number(fields["content-length"] ?? Infinity)) &&
      acceptsGzip(this.request.headers["accept-encoding"])
    );
  }

  data(chunk: Buffer, controller: Controller): void {
    if (!this.ownsConnection) this.#sink.write(chunk);
    else if (this.response.destroyed) controller.abort(new Error("The visitor left"));
    else if (!this.#sink.write(chunk)) this.#pauseUntilDrained(controller);
  }

  #pauseUntilDrained(controller: Controller): void {
    const resume = (): void => {
      this.#sink.off("drain", resume).off("close", resume);
      controller.resume();
    };
    this.#sink.on("drain", resume).on("close", resume);
    controller.pause();
  }

  end(): void {
    this.#sink.end();
  }

  fail(problem: Problem): void {
    if (this.response.headersSent) this.response.destroy();
    else refuse(this.response, problem);
  }
}

/** Joins a WebSocket to an origin. Hot reload in development needs one. */
export async function tunnel(origins: Origins, request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
  const {
    url: path = "/",
    headers: { upgrade: protocol },
  } = request;
  const upgraded = await origins.pick()?.pool.upgrade({ path, protocol, headers: forwardedFields(request) });
  if (!upgraded) throw new Error("There is no origin");
  const lines = Object.entries(upgraded.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  client.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join("")}\r\n`);
  upgraded.socket.write(head);
  pipeline(client, upgraded.socket, client, () => {});
}
