import type { Server } from "node:http";

/** How long a shutdown waits for requests in flight. */
const GRACE_MS = 10_000;

/** Stops taking connections, lets the requests in flight finish, and closes each connection as it falls idle. */
export async function drain(server: Server): Promise<void> {
  server.prependListener("request", (_request, response) => response.setHeader("Connection", "close"));
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(deadline);
}
