import { type Hop, type Outcome, parseCacheStatus } from "./cache-status";
import { parseSeconds } from "./directives";
import { lenientRule, type Rule } from "./storage";

/** The last step of the way, which only the browser knows. */
export type Delivery = "network" | "confirmed" | "stored" | "prefetched" | "prerendered";

/** The parts of a PerformanceNavigationTiming that matter here. Not every browser has the optional ones. */
interface Navigation {
  serverTiming?: readonly { name: string; description: string }[];
  transferSize: number;
  deliveryType?: string;
  activationStart?: number;
}

interface Arrival {
  outcome: Outcome;
  delivery: Delivery;
  age: number | null;
  etag: string | undefined;
  rule: Rule;
}

/** How a page arrived. It cannot read its own response headers, so the edge repeats them in Server-Timing. */
export function arrivalOf(navigation: Navigation): Arrival {
  const fields = Object.fromEntries((navigation.serverTiming ?? []).map((metric) => [metric.name, metric.description]));
  return {
    outcome: parseCacheStatus(fields["cache-status"]).at(-1)?.outcome ?? "unknown",
    delivery: deliveryOf(navigation),
    age: parseSeconds(fields.age),
    etag: fields.etag,
    rule: lenientRule(200, fields),
  };
}

/** Resource Timing counts 300 bytes for a response's head, so 300 in all is a 304, and none is no request. */
function deliveryOf({ deliveryType, transferSize, activationStart }: Navigation): Delivery {
  if (deliveryType === "navigational-prefetch") return "prefetched";
  if (transferSize === 0) return "stored";
  if (activationStart) return "prerendered";
  return transferSize === 300 ? "confirmed" : "network";
}

/** Where the origin found a page's prices, by the hops of their Cache-Status. */
export function priceSourceOf([nearest]: readonly Hop[]): "memory" | "redis" | "database" | "unknown" {
  if (nearest?.cache !== "memory" && nearest?.cache !== "redis") return "unknown";
  return nearest.outcome === "hit" ? nearest.cache : "database";
}
