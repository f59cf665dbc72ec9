import { configuredEdges } from "@cho-pho/cache";
import { localUrl, purgeSettings, type Settings } from "@/lib/platform/settings";

export type Side = "edge" | "origin";

/** Where an origin reaches the edge. PUBLIC_URL comes last: inside Compose, or behind TLS, it may be out of reach. */
export function edgeUrl(settings: Settings): string {
  const own = configuredEdges(purgeSettings(settings)).find(({ kind }) => kind === "own");
  return new URL(settings.EDGE_URL ?? own?.url ?? settings.PUBLIC_URL).origin;
}

/** The address to ask a side at, and the one to show. A visitor learns no address but the public one and loopback. */
export function addressOf(settings: Settings, side: Side): { asked: string; shown: string } {
  if (side === "edge") return { asked: edgeUrl(settings), shown: settings.PUBLIC_URL };
  const asked = localUrl(settings);
  return {
    asked,
    shown: /\/\/(localhost|127\.0\.0\.1|\[::1])(:|$)/.test(asked) ? asked : `http://origin:${settings.PORT}`,
  };
}
