import { afterAll, beforeAll } from "vitest";
import { ScriptedOrigin } from "@/packages/cache/tests/support/scripted-origin";
import { type EDGES, startEdge, type TestEdge } from "@/tests/support/edges";
import type { Env } from "@/tests/support/launch";

/** An edge and its origins, for the tests of the enclosing `describe`. */
export function useEdge(kind: (typeof EDGES)[number], settings: Env = {}, originCount = 1) {
  const origins = Array.from({ length: originCount }, () => new ScriptedOrigin());
  const edge = {} as TestEdge;
  beforeAll(async () => {
    await Promise.all(origins.map((origin) => origin.start()));
    Object.assign(edge, await startEdge(kind, origins, settings));
  });
  afterAll(async () => {
    for (const origin of origins) origin.stop();
    await edge.stop();
  });
  return { edge, origins, origin: origins[0] as ScriptedOrigin };
}

let products = 0;

/** A page's path that no test has used. */
export const newPage = (): string => `/products/${++products}`;

export const HIT = /^edge; hit; ttl=\d+$/;
export const STALE_HIT = /^edge; hit; ttl=-[1-9]\d*$/;
export const STORED = "edge; fwd=uri-miss; stored";
