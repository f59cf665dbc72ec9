import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type IncomingHttpHeaders, IncomingMessage, type Server, ServerResponse } from "node:http";
import { Socket } from "node:net";
import { join } from "node:path";
import { Writable } from "node:stream";
import next from "next";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { requestStore } from "@/lib/platform/http/request-store";
import { ROOT } from "@/lib/platform/paths";
import { pauseHooksWhenIdle } from "./async-hooks";
import type { Headers } from "./exchange";

export const DEV = process.env.NODE_ENV === "development";

export interface Rendered {
  status: number;
  headers: Headers;
  body: Buffer;
}

export interface NextApp {
  /** Changes whenever the same view model might render differently. */
  buildId(): string;
  /** Whether `app/` has a page or a route handler for the path. Asking Next.js would cost a render. */
  hasRoute(path: string): boolean;
  /** Lets Next.js answer on the real connection. */
  handle(context: RequestContext, request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Renders into memory, so that a late error cannot go out as a 200. It throws what the render threw. */
  render(context: RequestContext, request: IncomingMessage): Promise<Rendered>;
}

export async function startNext(httpServer: Server): Promise<NextApp> {
  // The development server also works between requests, so its async hooks are never paused.
  const withHooks = DEV ? (work: () => Promise<void>) => work() : pauseHooksWhenIdle();
  const app = next({ dev: DEV, dir: ROOT, httpServer });
  await app.prepare();
  const handler = app.getRequestHandler();
  const built = DEV ? null : await readFile(join(ROOT, ".next/BUILD_ID"), "utf8");
  const routes = DEV ? /^/ : await readRoutes();
  const handle: NextApp["handle"] = (context, request, response) =>
    withHooks(() => requestStore.run(context, handler, request, response));

  return {
    buildId: () => built ?? randomUUID(),
    hasRoute: (path) => routes.test(path),
    handle,
    async render(context, request) {
      const chunks: Buffer[] = [];
      const wire = new Writable({
        highWaterMark: Number.MAX_SAFE_INTEGER,
        write(chunk, _encoding, done) {
          chunks.push(chunk);
          done();
        },
      }) as Socket;
      const response = new ServerResponse(request);
      // The body is then simply what follows the head.
      response.useChunkedEncodingByDefault = false;
      response.assignSocket(wire);
      await Promise.all([
        once(response, "finish", { signal: AbortSignal.timeout(DEV ? 120_000 : 20_000) }),
        handle(context, request, response),
      ]).finally(() => wire.destroy());

      if (context.error && !DEV) throw context.error;
      const written = Buffer.concat(chunks);
      const body = written.subarray(written.indexOf("\r\n\r\n") + 4);
      return { status: response.statusCode, headers: response.getHeaders() as Headers, body };
    },
  };
}

async function readRoutes(): Promise<RegExp> {
  const manifest = JSON.parse(await readFile(join(ROOT, ".next/routes-manifest.json"), "utf8"));
  const routes: { page: string; regex: string }[] = [...manifest.staticRoutes, ...manifest.dynamicRoutes];
  // Next.js's own error pages are listed too, and the catch-all only says that there is no such API.
  const real = routes.filter(({ page }) => !page.startsWith("/_") && !page.endsWith("[...unknown]"));
  return new RegExp(real.map(({ regex }) => regex).join("|"));
}

const NO_CONNECTION = new Socket();

/** A GET that holds only what it is given. */
export function requestFor(url: string, headers: IncomingHttpHeaders): IncomingMessage {
  const request = Object.assign(new IncomingMessage(NO_CONNECTION), { method: "GET", url, headers, complete: true });
  request.push(null);
  return request;
}
