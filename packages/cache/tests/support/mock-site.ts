import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface MockSite {
  url: string;
  requests: IncomingMessage[];
}

/** A server on loopback that notes every request, and closes with the test. */
export async function startMockSite(answer: RequestListener): Promise<MockSite> {
  const requests: IncomingMessage[] = [];
  const server = createServer(answer).on("request", (request) => requests.push(request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
