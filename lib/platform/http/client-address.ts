import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import proxyAddr from "proxy-addr";

/** proxy-addr refuses a prefix length of 0, so such a range goes in as its two halves. */
const WHOLE_RANGES: Record<string, string[]> = {
  "0.0.0.0/0": ["0.0.0.0/1", "128.0.0.0/1"],
  "::/0": ["::/1", "8000::/1"],
};

/** Finds the client in X-Forwarded-For: the last address that a trusted proxy vouches for. */
export function clientAddressReader(
  trustedProxies: readonly string[],
  edgeHost = "",
): (request: IncomingMessage) => string {
  const isListed = proxyAddr.compile(trustedProxies.flatMap((range) => WHOLE_RANGES[range] ?? range));
  const isPrivate = proxyAddr.compile(["loopback", "uniquelocal"]);
  // Only its own machine can reach an edge that is published on loopback, so the edge's peer (hop 1) is a local proxy,
  // seen through Docker's gateway. On an open port, any shopper may appear to come from that gateway, as under rootless
  // Docker, so it is not trusted.
  const edgeIsLocal = proxyAddr.compile("loopback")(edgeHost, 0);
  // Only Compose sets the edge's host, and there an origin's own peer (hop 0) is the edge, at whatever address it got.
  const privateHops = edgeIsLocal ? 2 : edgeHost ? 1 : 0;
  const trust = (address: string, hop: number): boolean =>
    isListed(address, hop) || (hop < privateHops && isPrivate(address, hop));
  return (request) => proxyAddr.all(request, trust).findLast((address) => isIP(address)) ?? "";
}
