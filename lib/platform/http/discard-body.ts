import type { IncomingMessage } from "node:http";

/**
 * Reads the rest of a request that has been answered early, and throws it away. A browser or Varnish sends its whole
 * upload before it looks at the answer, and Node.js leaves a body unread once anything has begun to read it.
 */
export function discardBody(request: IncomingMessage): void {
  if (!request.complete) request.removeAllListeners("readable").removeAllListeners("data").resume();
}
